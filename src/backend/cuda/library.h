/* Shared libraries that are loaded at run time, so that Trefoil builds and runs without them. */
#pragma once

#include "base/report.h"

typedef struct {
    const char *name;
    size_t offset; /* of its pointer in the table */
} library_function;

/* Loads the first of the null-terminated `files` that exists, and fills in the table. Libraries stay
 * loaded: CUDA's keep threads and exit handlers. `what` is for the message. */
bool library_load(report *report, const char *what, const char *const *files,
                  const library_function *functions, size_t count, void *table);
