#include "ledger.h"

#include "destination.h"
#include "names.h"
#include "ranks.h"
#include "result.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static json_t *long_name(const char *path)
{
    char *joined = strdup(strchr(path, '/') ? path + strspn(path, "./") : path);
    for (char *slash = joined; slash && (slash = strchr(slash, '/'));) *slash = '~';
    json_t *name = joined ? result_path(joined) : NULL;
    free(joined);
    return name;
}

/* As the first rank sees it. Only a regular file has a size. */
static json_t *describe_file(const char *path)
{
    struct stat status;
    const bool seen = is_first_rank() && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const double bytes = ranks_largest(seen ? (double)status.st_size : -1);
    const double modified =
        ranks_largest(seen ? (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec : 0);
    return json_pack("{so sI sf}", "file", result_path(path), "file_bytes", (json_int_t)bytes,
                     "file_modified", modified);
}

static json_t *result_name(const char *name, int index) { return json_sprintf("%s/%d", name, index); }

/* Takes that name, and the results that are stored under it. */
static bool look_up(ledger *ledger, int which)
{
    ledger->name = json_string_value(ledger->names[which]);
    json_array_clear(ledger->stored);
    bool done = true;
    for (int index = 0; done && ledger->store && index < ledger->count; index++) {
        json_t *name = result_name(ledger->name, index), *found = NULL;
        done = session_has_memory(ledger->session, name) &&
               store_find(ledger->session, ledger->store, json_string_value(name), &found) &&
               session_has_memory(ledger->session,
                                  !json_array_append_new(ledger->stored, found ? found : json_null()));
        json_decref(name);
    }
    return done;
}

const json_t *ledger_stored(const ledger *ledger, int index)
{
    const json_t *stored = json_array_get(ledger->stored, (size_t)index);
    return json_is_object(stored) ? stored : NULL;
}

static const json_t *last_stored(const ledger *ledger)
{
    for (int index = ledger->count - 1; index >= 0; index--)
        if (ledger_stored(ledger, index)) return ledger_stored(ledger, index);
    return NULL;
}

static bool has_same(const ledger *ledger, const char *key)
{
    return json_equal(json_object_get(last_stored(ledger), key), json_object_get(ledger->identity, key));
}

bool ledger_open(ledger *opened, const session *session, trefoil_results *store, int count, const char *path)
{
    *opened = (ledger){session,
                       store,
                       count,
                       {result_path(basename(path)), long_name(path)},
                       .identity = describe_file(path),
                       .stored = json_array()};
    if (!session_has_memory(session, opened->names[SHORT_NAME] && opened->names[LONG_NAME] &&
                                         opened->identity && opened->stored))
        return false;
    for (int which = 0; which < NAMES && number_in(opened->identity, "file_bytes") > 0; which++) {
        if (!look_up(opened, which)) return false;
        if (has_same(opened, "file") && has_same(opened, "file_bytes") && has_same(opened, "file_modified"))
            return true;
    }
    json_array_clear(opened->stored);
    return true;
}

void ledger_close(ledger *ledger)
{
    for (int which = 0; which < NAMES; which++) json_decref(ledger->names[which]);
    json_decref(ledger->identity);
    json_decref(ledger->stored);
}

static bool shares_short_name(const char *path, operand_list paths)
{
    for (int i = 0; i < paths.count; i++)
        if (!strcmp(basename(paths.words[i]), basename(path)) && strcmp(paths.words[i], path) != 0)
            return true;
    return false;
}

static bool refuse_other_links(const ledger *ledger, const char *path)
{
    return print_message(
        "%s: its checksum is %s, but the results named %s were made from links with the checksum %s", path,
        text_in(ledger->identity, "checksum"), ledger->name, text_in(last_stored(ledger), "checksum"));
}

bool ledger_identify(ledger *ledger, const trefoil_gauge *gauge, const char *path, operand_list paths)
{
    char checksum[24];
    if (!session_check(ledger->session, trefoil_gauge_checksum(gauge, checksum)) ||
        !session_has_memory(ledger->session,
                            !json_object_set_new(ledger->identity, "checksum", json_string(checksum))) ||
        !look_up(ledger, SHORT_NAME))
        return false;
    if (has_same(ledger, "checksum")) return true;
    if (has_same(ledger, "file") || are_same_file(text_in(last_stored(ledger), "file"), path))
        return refuse_other_links(ledger, path);
    const bool short_is_free = !last_stored(ledger) && !shares_short_name(path, paths);
    if (!look_up(ledger, LONG_NAME)) return false;
    if (last_stored(ledger)) return has_same(ledger, "checksum") || refuse_other_links(ledger, path);
    return !short_is_free || look_up(ledger, SHORT_NAME);
}

bool ledger_is_finished(const ledger *ledger)
{
    for (int index = 0; index < ledger->count; index++)
        if (!ledger_stored(ledger, index)) return false;
    return true;
}

exit_status ledger_status(const ledger *ledger)
{
    for (int index = 0; index < ledger->count; index++)
        if (json_is_false(json_object_get(ledger_stored(ledger, index), "converged")))
            return STATUS_FELL_SHORT;
    return STATUS_DONE;
}

static bool has_converged(json_t *value)
{
    const char *key, *status = text_in(value, "status");
    json_t *member;
    if (status && strcmp(status, outcome_names[TREFOIL_OUTCOME_CONVERGED]) != 0) return false;
    json_object_foreach (value, key, member)
        if (strcmp(key, "deflation") != 0 && !has_converged(member)) return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!has_converged(json_array_get(value, i))) return false;
    return true;
}

bool ledger_add(const ledger *ledger, int index, json_t *result)
{
    if (!ledger->store) return true;
    json_t *name = result_name(ledger->name, index);
    json_t *kept = result_join(json_copy(result), json_incref(ledger->identity));
    kept = result_join(kept, json_pack("{sb}", "converged", has_converged(result)));
    bool added = session_has_memory(ledger->session, name && kept) &&
                 store_add(ledger->session, ledger->store, json_string_value(name), kept);
    json_decref(name);
    json_decref(kept);
    return added;
}
