/* Gauge files that commands write. Functions that return false have said why. */
#pragma once

#include "arguments.h"
#include "session.h"

typedef struct {
    const char *path;
    trefoil_write_options options;
    int chosen_format; /* -1 until given */
} gauge_output;

#define OUTPUT_DEFAULTS                  \
    {                                    \
        NULL, TREFOIL_WRITE_DEFAULTS, -1 \
    }

option_group write_group(gauge_output *output);

/* Fills in the default format and bits, and refuses options that do not go together. */
void gauge_output_complete(gauge_output *output);

/* As that, and finds, before any long work, what would stop the file being written. */
bool gauge_output_prepare(gauge_output *output);

/* A signal meanwhile leaves no partial file. */
bool gauge_output_save(const session *session, const gauge_output *output, const trefoil_gauge *gauge);

/* Writes the field, and publishes its summary with the members of `details`, which it releases. */
bool gauge_output_write(session *session, const gauge_output *output, const trefoil_gauge *gauge,
                        json_t *details);
