/* A file of results, as one process sees it. It is only ever replaced whole; between replacements, new
 * results go to a journal. Failures go to the report, without the path. */
#pragma once

#include "base/report.h"

#include <trefoil/results.h>

typedef struct results_file results_file;

/* Null after a failure. */
results_file *results_open(report *report, const char *path, const trefoil_results_options *options);

/* `checksum` may be null. */
bool results_add(results_file *results, const char *name, const char *checksum, const char *json);

/* A text to free(). Null if there is no such result, or after a failure. */
char *results_find(results_file *results, const char *name);

/* Also takes null. After a failure it only releases. */
void results_close(results_file *results);
