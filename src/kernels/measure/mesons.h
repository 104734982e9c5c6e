/* The sixteen sums that all mesons of a quark S and its partner P are made of. At each site,
 *     out[k][d] = sum over colours and i of S[i ^ k][i ^ d ^ k] conj(P[i][i ^ d]).
 * Each gamma matrix moves row i to i ^ k, and gives it a sign, so its meson is a signed sum of out[k]. That
 * takes a quarter of the arithmetic of sixteen traces. */
#pragma once

#include "kernels/measure/contracted.h"

typedef struct {
    struct {
        int source_colours;
    } form;
    view out, quark, partner;
} mesons_arguments;

#ifdef STORAGE
#include "kernels/measure/spin_matrix.h"

INLINE void mesons(const mesons_arguments *a, const task *task)
{
    const int colours = a->form.source_colours;
    spin_matrix sum = zero_spin_matrix();
    rolled_for (int pair = 0; pair < 3 * colours; pair++) {
        const spin_matrix s = load_spin_matrix(a->quark, task->x, colours, pair % 3, pair / 3);
        const spin_matrix p = load_spin_matrix(a->partner, task->x, colours, pair % 3, pair / 3);
        unrolled_for (int n = 0; n < 64; n++) {
            const int d = n / 16, i = n / 4 % 4, k = n % 4;
            sum.e[k][d] = add_conjugate_product(sum.e[k][d], p.e[i][i ^ d], s.e[i ^ k][i ^ d ^ k]);
        }
    }
    store_spin_matrix(a->out, task->x, &sum);
}
#endif
