#include "store.h"

#include "interrupt.h"
#include "values.h"

#include <stdlib.h>

static const option_spec store_options[] = {
    {"results", &path_value, offsetof(store_settings, path),
     .help = "Keep the results in this HDF5 file, and go on after those that it has"},
    {"accept-changes", &flag_value, offsetof(store_settings, accept_changes),
     .help = "Go on with a results file that another program has changed"},
    {0},
};

option_group store_group(store_settings *settings)
{
    return (option_group){"Results that last:", store_options, settings};
}

bool store_open(const session *session, const store_settings *settings, trefoil_results **store)
{
    *store = NULL;
    if (!settings->path) return true;
    char *parameters = json_dumps(settings->parameters, 0);
    trefoil_results_options options = TREFOIL_RESULTS_DEFAULTS;
    options.parameters = parameters;
    options.accept_changes = settings->accept_changes;
    bool opened =
        session_has_memory(session, parameters) &&
        session_check(session, trefoil_results_open(session->context, settings->path, &options, store));
    free(parameters);
    return opened;
}

bool store_close(const session *session, trefoil_results *store)
{
    return session_check(session, trefoil_results_close(store));
}

bool store_find(const session *session, trefoil_results *store, const char *name, json_t **found)
{
    char *text = NULL;
    *found = NULL;
    if (store && !session_check(session, trefoil_results_find(store, name, &text))) return false;
    if (!text) return true;
    *found = json_loads(text, 0, NULL);
    free(text);
    return session_has_memory(session, *found);
}

/* A signal waits until the result is safe. */
bool store_add(const session *session, trefoil_results *store, const char *name, const json_t *result)
{
    if (!store) return true;
    interrupt_defer();
    char *text = json_dumps(result, JSON_COMPACT);
    bool added = session_has_memory(session, text) &&
                 session_check(session, trefoil_results_add(store, name, NULL, text));
    free(text);
    interrupt_allow();
    return added;
}
