/* The Wilson and clover operators, D = A - H / 2. */
#pragma once

#include "reference/block.h"
#include "reference/gauge.h"

typedef struct {
    reference_gauge gauge;
    trefoil_operator_options options;
    reference_block *site_terms, *site_inverses;
} reference_dirac;

reference_dirac reference_dirac_create(reference_gauge gauge, trefoil_operator_options options);
reference_spinor reference_apply(const reference_dirac *dirac, trefoil_part part, bool adjoint,
                                 reference_spinor in);

/* b - D x */
reference_spinor reference_residual(const reference_dirac *dirac, reference_spinor x, reference_spinor b);

/* For a single column x and its residual. */
double reference_heavy_quark_residual(reference_spinor x, reference_spinor residual);
