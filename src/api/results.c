#include "io/results.h"
#include "api/handles.h"
#include "base/memory.h"
#include "io/gauge_file.h"

#include <stdlib.h>
#include <string.h>

struct trefoil_results {
    trefoil_context *context;
    results_file *file; /* null on all ranks but the first */
    char path[];
};

/* Collective. Puts the path before the message of a failure. */
static trefoil_status leave_file(trefoil_context *context, const char *path)
{
    leave(context);
    report_subject(&context->report, path);
    return context->report.status;
}

trefoil_status trefoil_results_open(trefoil_context *context, const char *path,
                                    const trefoil_results_options *given, trefoil_results **opened)
{
    if (opened) *opened = NULL;
    if (!context) return TREFOIL_ERROR_ARGUMENT;
    trefoil_results_options options = TREFOIL_RESULTS_DEFAULTS;
    if (!enter(context) || !require_given(context, opened, "results") ||
        !require_given(context, path, "path") || !take_options(context, &options, sizeof options, given) ||
        !comm_agree(&context->comm))
        return leave(context);
    results_file *file = context->comm.rank == 0 ? results_open(&context->report, path, &options) : NULL;
    trefoil_results *results = *opened = allocate_handle(context, sizeof *results + strlen(path) + 1);
    if (results) {
        results->context = context_retain(context);
        results->file = file;
        memcpy(results->path, path, strlen(path) + 1);
    } else {
        results_close(file);
    }
    return leave_file(context, path);
}

trefoil_status trefoil_results_add(trefoil_results *results, const char *name, const trefoil_gauge *gauge,
                                   const char *json)
{
    if (!results) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = results->context;
    char checksum[24];
    if (enter(context) && require_given(context, name, "name") && require_given(context, json, "json") &&
        require_range(context, (long long)strlen(json), 0, TREFOIL_MAX_RESULT_BYTES,
                      "the length of the result") &&
        require(context, !gauge || gauge->context == context, "gauge belongs to another context") &&
        comm_agree(&context->comm) && (!gauge || gauge_checksum(gauge->gauge, checksum)) && results->file)
        results_add(results->file, name, gauge ? checksum : NULL, json);
    return leave_file(context, results->path);
}

/* Takes over the first rank's text, which may be null, and gives every rank a copy. */
static char *share_text(comm *comm, char *text)
{
    int bytes = text ? (int)strlen(text) + 1 : 0;
    if (comm_broadcast(comm, &bytes, sizeof bytes) && bytes) {
        if (!text) text = host_allocate(comm->report, (size_t)bytes, 1, "a result");
        if (comm_broadcast(comm, text, bytes)) return text;
    }
    free(text);
    return NULL;
}

trefoil_status trefoil_results_find(trefoil_results *results, const char *name, char **json)
{
    if (json) *json = NULL;
    if (!results) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = results->context;
    if (enter(context) && require_given(context, name, "name") && require_given(context, json, "json"))
        *json = share_text(&context->comm, results->file ? results_find(results->file, name) : NULL);
    return leave_file(context, results->path);
}

trefoil_status trefoil_results_close(trefoil_results *results)
{
    if (!results) return TREFOIL_OK;
    trefoil_context *context = results->context;
    enter(context);
    results_close(results->file);
    const trefoil_status status = leave_file(context, results->path);
    free(results);
    trefoil_context_destroy(context);
    return status;
}
