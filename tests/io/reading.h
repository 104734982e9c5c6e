/* Has the library read a file, and asserts what comes of it. */
#pragma once

#include "samples.h"
#include "support/fields.h"

static const trefoil_read_options plain_reading = TREFOIL_READ_DEFAULTS;

trefoil_read_options reading_with_dims(reference_lattice lattice);
trefoil_read_options lenient_reading(void);

/* The links must be exactly those given, once they are rounded to the file's precision. */
trefoil_file_info assert_reads_with(blob file, trefoil_read_options options, reference_gauge links);
trefoil_file_info assert_reads(blob file, reference_gauge links);

/* The field lasts until the test ends. */
trefoil_gauge *read_path(const char *path, trefoil_read_options options);

/* The message must name the file and hold `words`, and no memory may stay in use. */
void assert_path_refused(const char *path, trefoil_read_options options, trefoil_status status,
                         const char *words);

/* Refused even if checks are ignored. */
void assert_unreadable(blob file, const char *words);

/* Refused with the way out named, and read with a warning by that way. Both must hold `words`. */
trefoil_file_info assert_fails_check(blob file, const char *words);

/* Makes test_context() one whose warnings gather in the text that is returned. */
const char *collect_warnings(void);

/* Makes test_context() one that interrupts reading and writing at their first report of progress. */
void interrupt_at_once(void);
