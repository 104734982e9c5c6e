/* What is printed about a gauge file that has been read or written. */
#pragma once

#include "session.h"

typedef struct {
    const char *path;
    trefoil_format format;
    int bits;
} gauge_file;

/* The result also has the members of `details`, which is released. */
bool publish_gauge_summary(session *session, const trefoil_gauge *gauge, gauge_file file, json_t *details);
