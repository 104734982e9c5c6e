/* Matrices in spin and colour together, with the indices of a reference_quark. */
#pragma once

#include "reference/spinor.h"

typedef struct {
    double complex at[12][12];
} reference_block;

/* Adds the tensor product of `spin` and `colour`, times `factor`. */
void reference_block_add(reference_block *block, double factor, reference_spin spin, reference_colour colour);

/* Does not pivot, so it suits blocks that are definite or dominated by their diagonal. */
reference_block reference_block_inverse(reference_block block);

/* Multiplies each site by its own block, or by the adjoint of that. */
reference_spinor reference_blocks_apply(const reference_block *blocks, bool adjoint, reference_spinor in);
