#include "names.h"

#include <stddef.h>

const char *const channel_names[] = {"g5",       "gx",   "gy",   "gz",   "1",       "gtg5",
                                     "gt",       "gxg5", "gyg5", "gzg5", "gxgy",    "gxgz",
                                     "gygz",     "gxgt", "gygt", "gzgt", "nucleon", "nucleon_negative",
                                     "midpoint", NULL};
const char *const device_names[] = {"auto", "cpu", "gpu", NULL};
const char *const even_odd_names[] = {"auto", "symmetric", "asymmetric", "none", NULL};
const char *const format_names[] = {"ildg", "milc", "nersc", "openqcd", "scidac", "ddalphaamg", NULL};
const char *const outcome_names[] = {"converged", "max-iterations", "stagnated", NULL};
const char *const precision_names[] = {"auto", "double", "single", "half", NULL};
const char *const simd_names[] = {"auto", "portable", "avx2", "avx512", NULL};
const char *const solver_names[] = {"auto", "cg", "bicgstab", "bicgstab-l", "gcr", "multigrid", NULL};
const char *const transport_names[] = {"auto", "direct", "staged", NULL};
const char *const tuning_names[] = {"auto", "never", "always", NULL};
const char *const writable_format_names[] = {"ildg", "milc", "nersc", "openqcd", NULL};
