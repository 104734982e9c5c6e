/* The Wilson hopping term: H = sum_mu (1 - g_mu) U_mu(x) d(x + mu) + (1 + g_mu) U_mu(x - mu)† d(x - mu). */
#pragma once

#include "kernels/interface.h"

typedef struct {
    int link_reals;
    int adjoint;
    int twisted; /* bit mu is set if that direction's boundary factor is not real */
} hop_form;

typedef struct {
    view in, links;
    number boundary[4][2]; /* the factor of a hop forward across the boundary */
} hop_fields;

#ifdef STORAGE
#include "kernels/link.h"
#include "kernels/spinor.h"

/* a + sign b for raw reals. The bias of fixed point cancels in a difference, and is taken off just once
 * in a sum. */
INLINE real raw_sum(real a, real sign, real b)
{
    return multiply_add(sign, b, STORAGE == STORAGE_HALF ? a - (splat(1) + sign) * splat(FIXED_BIAS) : a);
}

/* Loads the two independent spin rows of (1 + sign g_mu) psi, and returns the scale that they lack. */
INLINE real load_projected(half_spinor *h, place at, int mu, real sign)
{
    spinor psi;
    const real scale = load_raw((real *)&psi, at, 0, SPINOR_REALS, USE_AGAIN);
    unrolled_for (int s = 0; s < 2; s++) {
        const int turns = gamma_turns(mu, s);
        const real re_sign = turns == 0 || turns == 3 ? sign : -sign, im_sign = turns < 2 ? sign : -sign;
        unrolled_for (int c = 0; c < 3; c++) {
            const cplx upper = psi.s[s].c[c], lower = psi.s[gamma_column(mu, s)].c[c];
            h->s[s].c[c].re = raw_sum(upper.re, re_sign, turns & 1 ? lower.im : lower.re);
            h->s[s].c[c].im = raw_sum(upper.im, im_sign, turns & 1 ? lower.re : lower.im);
        }
    }
    return scale;
}

/* Adds weight times all four rows of (1 + sign g_mu) u psi, from the two rows of psi in h. */
INLINE void add_transported(spinor *sum, const su3 *u, int adjoint, const half_spinor *h, int mu, real sign,
                            real weight)
{
    unrolled_for (int c = 0; c < 3; c++)
        unrolled_for (int s = 0; s < 2; s++) {
            const int lower = gamma_column(mu, s);
            const cplx moved = row_times_vector(u, adjoint, c, &h->s[s]);
            sum->s[s].c[c] = add_scaled(sum->s[s].c[c], weight, moved);
            sum->s[lower].c[c] =
                add_scaled(sum->s[lower].c[c], sign * weight, turned(moved, gamma_turns(mu, lower)));
        }
}

/* Gives a hop that crosses the boundary its factor: in the weight, where that is free, or in the link. */
INLINE real cross_boundary(su3 *u, const hop_form *form, const hop_fields *fields, site x, int mu, int step)
{
    const lane_mask crosses = crosses_boundary(x, mu, step);
    const real re = choose(crosses, real_argument(fields->boundary[mu][0]), splat(1));
    if (!(form->twisted >> mu & 1)) return re;
    const cplx factor = make_complex(re, choose(crosses, real_argument(fields->boundary[mu][1]), splat(0)));
    unrolled_for (int k = 0; k < 9; k++) u->row[k / 3].c[k % 3] = product(factor, u->row[k / 3].c[k % 3]);
    return splat(1);
}

INLINE void add_one_hop(spinor *sum, const task *task, const hop_form *form, const hop_fields *fields, int mu,
                        int step, real factor)
{
    const site x = task->x, y = neighbour(x, mu, step);
    const real sign = splat(form->adjoint ? step : -step);
    su3 u;
    real link_scale = load_link(&u, fields->links, step > 0 ? x : y, mu, STORAGE, form->link_reals, USE_ONCE);
    if (step < 0) {
        align_lanes((real *)&u, LINK_REALS, y);
        align_lanes(&link_scale, STORAGE == STORAGE_HALF, y);
    }
    const real weight = factor * link_scale * cross_boundary(&u, form, fields, x, mu, step);
    for_each_column (g, task) {
        half_spinor h;
        real scale = load_projected(&h, spinor_place(fields->in, task->column[g], y, STORAGE), mu, sign);
        align_lanes((real *)&h, 12, y);
        align_lanes(&scale, STORAGE == STORAGE_HALF, y);
        add_transported(&sum[g], &u, step < 0, &h, mu, sign, weight * scale);
    }
}

/* sum += factor H in for the task's columns, which share each link. */
INLINE void add_hops(spinor *sum, const task *task, const hop_form *form, const hop_fields *fields,
                     real factor)
{
    unrolled_for (int mu = 0; mu < 4; mu++) {
        add_one_hop(sum, task, form, fields, mu, 1, factor);
        add_one_hop(sum, task, form, fields, mu, -1, factor);
    }
}
#endif
