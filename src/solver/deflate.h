/* What solvers do with an operator's low modes. */
#pragma once

#include "linop/linop.h"

/* Collective. Adds to x, on the system's sites, the combination of its modes that leaves none in the residual
 * of the positive equations. r is the system's `residual`, and is spoilt. `chosen` is the mask on the host.
 */
void deflate_solution(linear_system *system, field x, field r, column_mask mask, const int *chosen);

/* Collective. A new field. */
field without_modes(const low_modes *modes, field b);
