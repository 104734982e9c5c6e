/* Gives all sites of a time slice the same value. */
#pragma once

#include "kernels/interface.h"

typedef struct {
    struct {
        int spins;
    } form;
    view out;
    const scalar *values; /* in device memory: [column][time][spin][colour], for all times of the lattice */
    int times;
} fill_slices_arguments;

#ifdef STORAGE
#include "kernels/face.h"
#include "kernels/measure/spins.h"

INLINE void fill_slices(const fill_slices_arguments *a, const task *task)
{
    const int spins = a->form.spins, column = task->column[0];
    const real time = word_value(global_coordinate(task->x, 3));
    spinor psi = zero_spinor();
    rolled_for (int t = 0; t < a->times; t++) {
        const lane_mask on_slice = time == splat(t);
        if (!any(on_slice)) continue;
        const scalar *value = a->values + ((long long)column * a->times + t) * 3 * spins;
        gpu_unrolled_for (int s = 0; s < 4; s++) {
            if (s >= spins) continue;
            colour_vector row;
            unrolled_for (int c = 0; c < 3; c++)
                row.c[c] = make_complex(splat(value[3 * s + c].re), splat(value[3 * s + c].im));
            choose_row(&psi.s[s], on_slice, &row);
        }
    }
    store_spins(a->out, column, task->x, spins, &psi, USE_AGAIN);
}
#endif
