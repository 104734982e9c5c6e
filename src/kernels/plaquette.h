/* Sums Re tr of the plaquettes and of the links, and the links' squared entries. */
#pragma once

#include "kernels/interface.h"

enum { SUM_PLAQUETTE, SUM_LINK_TRACE, SUM_LINK_NORM2, PLAQUETTE_SUMS = 4 };

typedef struct {
    struct {
        int unused;
    } form;
    view links;
} plaquette_arguments;

#ifdef STORAGE
#include "kernels/path.h"

/* U_mu(x) U_nu(x + mu) */
INLINE su3 two_steps(view links, site x, int mu, int nu)
{
    const su3 first = link_at(links, x, mu, LINK_REALS),
              second = link_at(links, neighbour(x, mu, 1), nu, LINK_REALS);
    return matrix_product(&first, 0, &second, 0, 3);
}

INLINE void plaquette(const plaquette_arguments *a, const task *task)
{
    real sums[PLAQUETTE_SUMS] = {splat(0), splat(0), splat(0), splat(0)};
    rolled_for (int mu = 0; mu < 4; mu++) {
        const su3 u = link_at(a->links, task->x, mu, LINK_REALS);
        sums[SUM_LINK_TRACE] += trace(&u).re;
        sums[SUM_LINK_NORM2] += matrix_overlap(&u, &u);
        rolled_for (int nu = 0; nu < mu; nu++) {
            const su3 there = two_steps(a->links, task->x, mu, nu),
                      back = two_steps(a->links, task->x, nu, mu);
            sums[SUM_PLAQUETTE] += matrix_overlap(&back, &there);
        }
    }
    const lane_mask owned = is_owned(task->x);
    unrolled_for (int k = 0; k < PLAQUETTE_SUMS; k++) sums[k] = choose(owned, sums[k], splat(0));
    emit_sums(task, 0, 0, sums, PLAQUETTE_SUMS);
}
#endif
