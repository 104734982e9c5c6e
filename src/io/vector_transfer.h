/* Moves spinors between a file and a field, a piece at a time, as the words that they are stored in. The file
 * has [column][layer][site][word], little-endian, with the sites of the field's parities in natural order.
 * Each rank moves only its own sites. */
#pragma once

#include "field/field.h"
#include "io/checksum.h"
#include "io/file.h"

/* Collective. Both give SciDAC's checksum over all ranks, and fail, naming the site, at a value that is not
 * finite. */
bool vectors_from_file(const open_file *file, int64_t offset, field vectors, checksum *total);
bool vectors_to_file(const open_file *file, int64_t offset, field vectors, checksum *total);
