/* The SU(2) subgroups of SU(3). */
#pragma once

#include "kernels/algebra.h"

/* The matrix [[a, b], [-conj(b), conj(a)]]. */
typedef struct {
    cplx a, b;
} su2;

INLINE su2 su2_product(su2 x, su2 y)
{
    const su2 z = {add_product(product(x.a, y.a), negative(x.b), conjugate(y.b)),
                   add_product(product(x.a, y.b), x.b, conjugate(y.a))};
    return z;
}

INLINE void rotate_rows(su3 *u, su2 r, int i, int j)
{
    unrolled_for (int c = 0; c < 3; c++) {
        const cplx upper = u->row[i].c[c], lower = u->row[j].c[c];
        u->row[i].c[c] = add_product(product(r.a, upper), r.b, lower);
        u->row[j].c[c] = add_product(product(conjugate(r.a), lower), negative(conjugate(r.b)), upper);
    }
}

/* Sets the r in SU(2) that maximises Re tr(r w) on rows i and j, and returns that maximum. */
INLINE real best_rotation(su2 *r, const su3 *w, int i, int j)
{
    const cplx a = plus(conjugate(w->row[i].c[i]), w->row[j].c[j]),
               b = minus(conjugate(w->row[j].c[i]), w->row[i].c[j]);
    const real size = square_root(add_overlap(add_overlap(splat(0), a, a), b, b));
    const lane_mask vanishes = size < splat(1e-100);
    const real scale = choose(vanishes, splat(0), reciprocal(size));
    r->a = scaled(scale, a);
    r->a.re = choose(vanishes, splat(1), r->a.re);
    r->b = scaled(scale, b);
    return size;
}
