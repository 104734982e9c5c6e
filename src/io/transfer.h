/* Moves links between a file and a field, a piece at a time. Each rank moves only its own. */
#pragma once

#include "gauge/gauge.h"
#include "io/description.h"
#include "io/file.h"

/* What was seen on the way past the sites of all ranks. */
typedef struct {
    checksum checksum;
    int64_t negated_links; /* time links of the last slice that have determinant -1 */
} transfer_summary;

/* Collective. Both fail, naming the site, at a link that is not finite in the file's precision. Writing to a
 * file that is not open only gives the summary. */
bool transfer_from_file(const open_file *file, const file_description *description, gauge *gauge,
                        transfer_summary *summary);
bool transfer_to_file(const open_file *file, const file_description *description, gauge *gauge,
                      transfer_summary *summary);
