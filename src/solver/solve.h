/* Solves D x = b to a true residual. */
#pragma once

#include "linop/linop.h"

/* As trefoil_solve(), for valid arguments. `whole_columns` is that of a system_request, and `done` of them
 * are finished, for the report of progress. */
bool solve(linop *op, field x, field b, const trefoil_solver_options *options, int done, int whole_columns,
           trefoil_solve_result *results);
