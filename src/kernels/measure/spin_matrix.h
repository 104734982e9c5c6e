/* The spin matrices of a propagator, whose columns are numbered `source_colours * spin + colour`. */
#pragma once

#include "kernels/measure/contracted.h"
#include "kernels/spinor.h"

/* [sink spin][source spin] for one pair of colours. */
typedef struct {
    cplx e[4][4];
} spin_matrix;

INLINE spin_matrix zero_spin_matrix(void)
{
    spin_matrix m;
    unrolled_for (int n = 0; n < 16; n++) m.e[n / 4][n % 4] = complex_zero();
    return m;
}

INLINE spin_matrix load_spin_matrix(view propagator, site x, int source_colours, int sink_colour,
                                    int source_colour)
{
    spin_matrix m;
    unrolled_for (int j = 0; j < 4; j++) {
        const place at = spinor_place(propagator, source_colours * j + source_colour, x, STORAGE);
        unrolled_for (int i = 0; i < 4; i++)
            load_reals((real *)&m.e[i][j], at, 2 * (3 * i + sink_colour), 2, USE_AGAIN);
    }
    return m;
}

INLINE void store_spin_matrix(view out, site x, const spin_matrix *m)
{
    store_reals(place_of(out, 0, x, STORAGE, SPIN_MATRIX_REALS, 0), (const real *)m, USE_AGAIN);
}
