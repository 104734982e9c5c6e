/* What MILC asks of a solve, and what it is told. */
#pragma once

#include "session.h"

trefoil_solver_options solver_options(int max_iterations, double target, double fermilab_target);

/* Sets MILC's two residuals, and warns if the solve fell short. */
void report_solve(const trefoil_solve_result *result, double *residual, double *fermilab_residual);
