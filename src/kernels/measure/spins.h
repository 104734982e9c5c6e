/* Fields of one spin or four, for kernels that treat all spins alike and have their number in the form. */
#pragma once

#include "kernels/spinor.h"

INLINE colour_vector load_colours(view field, int column, site x, int spins, int s)
{
    colour_vector psi;
    load_reals((real *)&psi, place_of(field, column, x, STORAGE, spins * COLOUR_REALS, 1), s * COLOUR_REALS,
               COLOUR_REALS, USE_AGAIN);
    return psi;
}

INLINE void clear_spins(spinor *psi, int spins)
{
    gpu_unrolled_for (int s = 0; s < 4; s++)
        unrolled_for (int c = 0; c < 3; c++)
            if (s < spins) psi->s[s].c[c] = complex_zero();
}

INLINE void store_spins(view field, int column, site x, int spins, const spinor *psi, int use)
{
    if (spins == 1)
        store_reals(place_of(field, column, x, STORAGE, COLOUR_REALS, 1), (const real *)psi, use);
    else
        store_spinor(field, column, x, STORAGE, psi, use);
}
