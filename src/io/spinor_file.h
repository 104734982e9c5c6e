/* The file of a batch of spinors, of any shape and precision, with the caller's metadata. Both calls are
 * collective, and put the path before the message of a failure. */
#pragma once

#include "field/field.h"

/* The file must be for `dims`, unless that is null. *metadata is the caller's to free(). After a failure that
 * is null, and the field is zeroed. */
field spinor_file_read(device *device, const char *path, const int *dims, char **metadata);

bool spinor_file_write(field spinors, const char *path, const char *metadata);
