/* What `propagator` does with one gauge field. It gives a result for each source position and mass. */
#pragma once

#include "commands.h"
#include "propagator_options.h"

/* Takes the results of a file, which are numbered from 0 in the order in which they come. Every rank makes
 * the same calls, and must get the same answers. */
typedef struct result_sink result_sink;
struct result_sink {
    /* Whether the result is there already. Work that serves only such results is left out. May be null. */
    bool (*has)(result_sink *sink, int index);

    /* Takes over `result`, which is null if memory was short. The propagator lasts for the call. If it
     * returns false it has said why. */
    bool (*take)(result_sink *sink, session *session, int index, json_t *result,
                 const trefoil_spinor *propagator);
};

/* For each file. */
int propagator_result_count(const propagator_settings *settings);

exit_status propagator_measure(session *session, trefoil_gauge *gauge, const char *path,
                               const propagator_settings *settings, result_sink *sink);
