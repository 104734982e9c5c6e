/* Point-source propagators. */
#pragma once

#include "linop/linop.h"

enum { PROPAGATOR_COLUMNS = 12 };

/* As trefoil_propagator(), for valid arguments. */
bool solve_propagator(linop *op, const int origin[4], const trefoil_solver_options *options, field propagator,
                      trefoil_solve_result *results);
