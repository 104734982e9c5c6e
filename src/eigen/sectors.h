/* Block linear algebra with a small matrix for each sector. One sector is the whole lattice. Several are the
 * time slices of colour vectors in double precision, on both parities. */
#pragma once

#include "eigen/matrix.h"
#include "field/blas.h"

/* Collective. dots(i, j) = <x_i, y_j> */
void sector_dots(field x, field y, small_matrix dots);

/* y_j = keep y_j + sum_i x_i a(i, j), where keep is KEEP_NONE or KEEP_ALL. x and y share no memory. */
void sector_combine(field y, int keep, field x, small_matrix a);

/* The complex dimension of each sector of a column. */
double sector_dimension(const lattice *lattice, field_shape shape, int sectors);
