/* Reads and writes gauge files of every format, in pieces. Both calls are collective. */
#pragma once

#include "gauge/gauge.h"

/* Returns a new field with its `file_info` filled in, or null with a failure that names the file. */
gauge *gauge_file_read(device *device, const char *path, const trefoil_read_options *options);

/* Replaces `path` only once the whole new file is on disk. */
bool gauge_file_write(gauge *links, const char *path, const trefoil_write_options *options);

/* As trefoil_gauge_checksum(). */
bool gauge_checksum(gauge *links, char text[24]);
