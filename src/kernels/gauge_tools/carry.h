/* out(x) = left(x) middle(x + step) right(x)†, and the sum of tr(out closing†). A factor whose data is null
 * is left out. This lengthens paths by one step, and rotates links.
 *
 * A step backward takes the adjoint of `left` from where it ends, as a link's does. */
#pragma once

#include "kernels/interface.h"

typedef struct {
    struct {
        int sums;
    } form;
    view out, left, middle, right, closing;
    int mu, step;
    int right_mu; /* unless negative, `right` is taken one step on in this direction */
} carry_arguments;

#ifdef STORAGE
#include "kernels/gauge_tools/staples.h"

/* product = product factor, or product factor† */
SUBROUTINE void multiply_by(su3 *product, view factors, site y, int adjoint)
{
    su3 factor;
    load_matrix(&factor, factors, y, 0, 0);
    if (adjoint) factor = matrix_adjoint(&factor);
    *product = matrix_product(product, 0, &factor, 0, 3);
}

INLINE void carry(const carry_arguments *a, const task *task)
{
    const site x = task->x, y = a->step ? neighbour(x, a->mu, a->step) : x;
    su3 product = diagonal_matrix(1);
    if (a->left.data) load_matrix(&product, a->left, a->step < 0 ? y : x, 0, 0);
    if (a->step < 0) product = matrix_adjoint(&product);
    if (a->middle.data) multiply_by(&product, a->middle, y, 0);
    if (a->right.data) multiply_by(&product, a->right, a->right_mu < 0 ? x : neighbour(x, a->right_mu, 1), 1);
    store_link(a->out, x, 0, STORAGE, LINK_REALS, &product);
    if (!a->form.sums) return;
    if (a->closing.data) multiply_by(&product, a->closing, x, 1);
    const lane_mask owned = is_owned(x);
    const cplx loop = trace(&product);
    const real sums[2] = {choose(owned, loop.re, splat(0)), choose(owned, loop.im, splat(0))};
    emit_sums(task, 0, 0, sums, 2);
}
#endif
