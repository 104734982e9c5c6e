/* Fills a field of one spin with roots of unity, drawn for each site, column and colour. If there are no
 * roots to draw from, column c becomes the unit vector of colour c everywhere. */
#pragma once

#include "kernels/interface.h"

typedef struct {
    struct {
        int roots; /* 0, 2 or 4 */
    } form;
    view out;
    unsigned long long seed;
    unsigned first_sequence, draw; /* of the random stream; each column takes the next sequence */
} fill_colours_arguments;

#ifdef STORAGE
#include "kernels/measure/spins.h"
#include "kernels/random.h"

INLINE cplx root_of_unity(real uniform, int roots)
{
    const real sign = choose(uniform < splat(0.5), splat(1), splat(-1));
    if (roots == 2) return make_complex(sign, splat(0));
    const lane_mask is_real = absolute(uniform - splat(0.5)) < splat(0.25);
    return make_complex(choose(is_real, sign, splat(0)), choose(is_real, splat(0), sign));
}

INLINE void fill_colours(const fill_colours_arguments *a, const task *task)
{
    const int column = task->column[0];
    spinor psi;
    unrolled_for (int c = 0; c < 3; c++) psi.s[0].c[c] = make_complex(splat(c == column), splat(0));
    if (a->form.roots) {
        const random_stream stream = open_stream(a->seed, task->x, RANDOM_SPINOR, a->first_sequence + column);
        real uniform[4];
        draw_uniform(uniform, &stream, a->draw);
        unrolled_for (int c = 0; c < 3; c++) psi.s[0].c[c] = root_of_unity(uniform[c], a->form.roots);
    }
    store_spins(a->out, column, task->x, 1, &psi, USE_AGAIN);
}
#endif
