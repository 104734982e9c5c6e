/* Gauge files that commands write. Functions that return false have said why. */
#pragma once

#include "session.h"

typedef struct {
    const char *path;
    trefoil_write_options options;
} gauge_output;

/* Finds, before any long work, what would stop the file being written. Fills in the default bits. */
bool gauge_output_prepare(gauge_output *output);

/* Writes the field, and publishes its summary with the members of `details`, which it releases. */
bool gauge_output_write(session *session, const gauge_output *output, const trefoil_gauge *gauge,
                        json_t *details);
