/* y_j = keep y_j + sum_i a_ij x_i, with a matrix for each time slice. */
#pragma once

#include "kernels/interface.h"

typedef struct {
    struct {
        int keep;
    } form;
    view y, x;
    coefficients a; /* the terms of each local slice follow those of the one before */
    int count, first_slice;
} combine_slices_arguments;

#ifdef STORAGE
#include "kernels/spinor.h"

/* A CPU's lanes are half periods apart, so they lie on one slice or two. */
typedef struct {
    unsigned first, other;
    lane_mask on_first;
} lane_slices;

INLINE lane_slices slices_of(site x)
{
    const word time = global_coordinate(x, 3);
    const unsigned *of_lane = (const unsigned *)&time;
    lane_slices slices = {of_lane[0], of_lane[0], word_value(time) == splat(of_lane[0])};
    for (unsigned lane = 1; lane < sizeof(word) / sizeof(unsigned); lane++)
        if (of_lane[lane] != slices.first) slices.other = of_lane[lane];
    return slices;
}

INLINE void combine_slices(const combine_slices_arguments *a, const task *task)
{
    const lane_slices slices = slices_of(task->x);
    const int first_term = ((int)slices.first - a->first_slice) * a->count,
              other_term = ((int)slices.other - a->first_slice) * a->count;
    spinor y[GROUP];
    for_each_column (g, task)
        y[g] = a->form.keep ? load_spinor(a->y, task->column[g], task->x, STORAGE) : zero_spinor();
    rolled_for (int i = 0; i < a->count; i++) {
        const spinor x = load_spinor(a->x, i, task->x, STORAGE);
        for_each_column (g, task) {
            const cplx first = load_coefficient(a->a, task, g, first_term + i),
                       other = load_coefficient(a->a, task, g, other_term + i);
            spinor_axpy(make_complex(choose(slices.on_first, first.re, other.re),
                                     choose(slices.on_first, first.im, other.im)),
                        &x, &y[g]);
        }
    }
    for_each_column (g, task) store_spinor(a->y, task->column[g], task->x, STORAGE, &y[g], USE_AGAIN);
}
#endif
