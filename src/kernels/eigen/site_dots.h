/* Sets the complex numbers of each site of `out` to <x_i, y> there, for the first `count` columns of x, and
 * the rest to zero. */
#pragma once

#include "kernels/interface.h"

enum { SITE_DOTS = 16 };

typedef struct {
    struct {
        int unused;
    } form;
    view out, x, y;
    int count;
} site_dots_arguments;

#ifdef STORAGE
#include "kernels/spinor.h"

INLINE void site_dots(const site_dots_arguments *a, const task *task)
{
    const spinor y = load_spinor(a->y, 0, task->x, STORAGE);
    cplx dots[SITE_DOTS];
    gpu_unrolled_for (int i = 0; i < SITE_DOTS; i++) {
        dots[i] = complex_zero();
        if (i >= a->count) continue;
        const spinor x = load_spinor(a->x, i, task->x, STORAGE);
        dots[i] = spinor_dot(&x, &y);
    }
    store_reals(place_of(a->out, 0, task->x, STORAGE, 2 * SITE_DOTS, 0), (const real *)dots, USE_AGAIN);
}
#endif
