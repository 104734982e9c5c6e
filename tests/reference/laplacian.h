/* The covariant Laplacian. */
#pragma once

#include "reference/gauge.h"
#include "reference/spinor.h"

/* Over the first three or four directions, with boundary phases in units of pi. */
reference_spinor reference_laplacian(reference_gauge gauge, int directions, const double phases[4],
                                     reference_spinor in);
