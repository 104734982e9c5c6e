/* The block BLAS for each time slice by itself, on colour vectors in double precision with both parities.
 * Matrices are the host's, [t][column of x][column of y], for all slices of the whole lattice. */
#pragma once

#include "field/field.h"

/* Collective. Adds <x_i, y_j> to `dots`, which start zeroed. */
void slice_dots(field x, field y, scalar *dots);

/* y_j = keep y_j + sum_i a_ij x_i */
void slice_combine(field y, int keep, field x, const scalar *a);
