/* Contracts a quark S and its partner P over colours and columns, and leaves the sink's spins open:
 *     out[m][i] = sum over source spins j and all colours of (-1)^|signs & j| S[m][j ^ flip] conj(P[i][j]).
 * With one spin that is one number. */
#pragma once

#include "kernels/measure/contracted.h"

typedef struct {
    struct {
        int spins;
    } form;
    view out, quark, partner;
    int source_spins, source_colours, flip, signs;
} bilinears_arguments;

#ifdef STORAGE
#include "kernels/measure/spin_matrix.h"
#include "kernels/measure/spins.h"

INLINE void add_bilinears(spin_matrix *sum, const bilinears_arguments *a, site x, int j, int colour)
{
    const int spins = a->form.spins, colours = a->source_colours, negated = a->signs & j;
    const real sign = splat(negated == 1 || negated == 2 ? -1 : 1);
    gpu_unrolled_for (int n = 0; n < 16; n++) {
        const int m = n / 4, i = n % 4;
        if (m >= spins || i >= spins) continue;
        const colour_vector s = load_colours(a->quark, colours * (j ^ a->flip) + colour, x, spins, m);
        const colour_vector p = load_colours(a->partner, colours * j + colour, x, spins, i);
        cplx overlap = complex_zero();
        unrolled_for (int c = 0; c < 3; c++) overlap = add_conjugate_product(overlap, p.c[c], s.c[c]);
        sum->e[m][i] = add_scaled(sum->e[m][i], sign, overlap);
    }
}

INLINE void bilinears(const bilinears_arguments *a, const task *task)
{
    spin_matrix sum = zero_spin_matrix();
    rolled_for (int j = 0; j < a->source_spins; j++)
        rolled_for (int colour = 0; colour < a->source_colours; colour++)
            add_bilinears(&sum, a, task->x, j, colour);
    if (a->form.spins == 1)
        store_reals(place_of(a->out, 0, task->x, STORAGE, FEW_REALS, 0), (const real *)&sum, USE_AGAIN);
    else
        store_spin_matrix(a->out, task->x, &sum);
}
#endif
