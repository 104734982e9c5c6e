/* Host memory. Release it with free(). */
#pragma once

#include "base/report.h"

/* Zeroed memory for `count` elements, or null after any failure. `purpose` is for the message. */
void *host_allocate(report *report, size_t count, size_t size, const char *purpose);

/* Records that `bytes` were wanted in `where` and not found. Returns false. */
bool memory_is_short(report *report, double bytes, const char *where, const char *purpose);
