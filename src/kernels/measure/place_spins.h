/* Makes each spin of the one column of `out` a multiple of some spin and column of `in`, on one time slice or
 * on all. The rest becomes zero. */
#pragma once

#include "kernels/interface.h"

enum { ALL_TIMES = -1 };

typedef struct {
    int column, spin;
    scalar factor; /* nothing is read if it is 0 */
} spin_term;

typedef struct {
    struct {
        int spins, in_spins;
    } form;
    view out, in;
    spin_term terms[4];
    int time;
} place_spins_arguments;

#ifdef STORAGE
#include "kernels/face.h"
#include "kernels/measure/spins.h"

INLINE void place_spins(const place_spins_arguments *a, const task *task)
{
    const real time = a->time == ALL_TIMES ? splat(ALL_TIMES) : word_value(global_coordinate(task->x, 3));
    const lane_mask on_slice = time == splat(a->time);
    spinor psi = zero_spinor();
    gpu_unrolled_for (int s = 0; s < 4; s++) {
        const spin_term term = a->terms[s];
        if (s >= a->form.spins || (term.factor.re == 0 && term.factor.im == 0) || !any(on_slice)) continue;
        const cplx factor = make_complex(splat(term.factor.re), splat(term.factor.im));
        colour_vector row = load_colours(a->in, term.column, task->x, a->form.in_spins, term.spin);
        unrolled_for (int c = 0; c < 3; c++) row.c[c] = product(factor, row.c[c]);
        choose_row(&psi.s[s], on_slice, &row);
    }
    store_spins(a->out, 0, task->x, a->form.spins, &psi, USE_AGAIN);
}
#endif
