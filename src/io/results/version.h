/* The version of a results file and of its journal. */
#pragma once

#include "io/file.h"

enum { RESULTS_VERSION = 1 };

/* Fails for any other. `marker` names the place that states it, as in "its header". */
static inline bool require_results_version(const open_file *file, const char *marker, long long version)
{
    if (version > RESULTS_VERSION)
        return file_failure(file, "a later Trefoil wrote it: %s has version %lld, but this one reads only %d",
                            marker, version, RESULTS_VERSION);
    return version == RESULTS_VERSION || file_failure(file, "damaged: %s has no valid version", marker);
}
