/* What `eigen` and `laplacian` share: the options of a search, its numbers, and their place in a result.
 * Functions that return false have said why. eigen_deflation.h has --deflate. */
#pragma once

#include "arguments.h"
#include "commands.h"
#include "session.h"

typedef struct {
    int count;
    trefoil_eigen_options options;
    const char *start_path;
} search_settings;

search_settings search_defaults(void);
option_group search_group(search_settings *settings);

typedef struct {
    int count, lists; /* a list for each time slice, or just one */
    bool is_complex;
    trefoil_eigen_options options; /* with the start vectors */
    trefoil_spinor *start, *vectors;
    double *values, *residuals;
    trefoil_eigen_result result;
    int dims[4];
    double start_time;
} eigen_search;

/* Makes room for the numbers, loads any start vectors, and starts the clock. End it in either case. */
bool search_begin(eigen_search *search, const session *session, const trefoil_gauge *gauge,
                  const search_settings *settings, bool by_slice);
void search_end(eigen_search *search);

/* Once the library has filled it in: stops the clock, and joins its members to `*result`. */
bool search_describe(const eigen_search *search, const session *session, json_t **result);

/* Says so if it fell short. */
exit_status search_status(const eigen_search *search, const char *subject);

void print_eigen_table(const json_t *result);
