/* Takes the place of results/ in a build without HDF5. */
#include "io/results.h"

results_file *results_open(report *report, const char *path, const trefoil_results_options *options)
{
    (void)path, (void)options;
    report_failure(report, TREFOIL_ERROR_FILE, "this build has no HDF5, and cannot keep results");
    return NULL;
}

bool results_add(results_file *results, const char *name, const char *checksum, const char *json)
{
    (void)results, (void)name, (void)checksum, (void)json;
    return false;
}

char *results_find(results_file *results, const char *name)
{
    (void)results, (void)name;
    return NULL;
}

void results_close(results_file *results) { (void)results; }
