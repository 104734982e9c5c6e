/* CG on the normal equations, in the form that carries r = b - M x (CGLS). `rho` is the last |M† r|^2. */
#pragma once

#include "kernels/steps/common.h"

/* After z = M† r. */
static inline void cg_direction(krylov_state *state, const double *sums)
{
    if (!state->running) return;
    state->beta = make_scalar(state->restarting ? 0 : sums[SUM_OUT_OUT] / state->rho.re, 0);
    state->rho.re = sums[SUM_OUT_OUT];
    state->norm2 = sums[SUM_IN_IN];
    state->restarting = 0;
    if (!is_sound(state->beta)) break_down(state);
}

/* After w = M p, with r. The step minimises |r| even where rounding has spoilt conjugacy. */
static inline void cg_length(krylov_state *state, const double *sums)
{
    const scalar overlap = scalar_conjugate(complex_sum(sums, SUM_WITH_OUT));
    if (!set_alpha(state, scalar_scaled(1 / sums[SUM_OUT_OUT], overlap))) return;
    count_iteration(state);
    note_residual(state, state->norm2 - scalar_norm2(overlap) / sums[SUM_OUT_OUT]);
}
