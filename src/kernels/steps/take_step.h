/* Every solver step. */
#pragma once

#include "kernels/steps/bicgstab.h"
#include "kernels/steps/bicgstab_l.h"
#include "kernels/steps/cg.h"
#include "kernels/steps/gcr.h"
#include "kernels/steps/positive_cg.h"

/* For a state that is only a list of coefficients. */
static inline void keep_dots(scalar *dots, const double *sums, int count)
{
    for (int k = 0; k < count; k++) dots[k] = complex_sum(sums, SUM_DOTS + 2 * k);
}

/* It is called for every column, also those that took no part in the sums. */
static inline void take_step(const solver_step *step, int column, const double *sums)
{
    krylov_state *state = (krylov_state *)(step->states + column * step->stride);
    switch (step->kind) {
    case STEP_START: start(state, sums); break;
    case STEP_RESUME: resume(state, sums); break;
    case STEP_CG_DIRECTION: cg_direction((cg_state *)state, sums); break;
    case STEP_CG_LENGTH: cg_length((cg_state *)state, sums, step->index); break;
    case STEP_POSITIVE_CG: positive_cg(state, sums); break;
    case STEP_MULTISHIFT: multishift((multishift_state *)state, sums); break;
    case STEP_BICGSTAB_RESUME: bicgstab_resume(state, sums); break;
    case STEP_BICGSTAB_ALPHA: bicgstab_alpha(state, sums); break;
    case STEP_BICGSTAB_OMEGA: bicgstab_omega(state, sums); break;
    case STEP_BICG_RESUME: bicg_resume((bicgstab_l_state *)state, sums); break;
    case STEP_BICG_BETA: bicg_beta((bicgstab_l_state *)state, sums, step->index); break;
    case STEP_BICG_ALPHA: bicg_alpha((bicgstab_l_state *)state, sums); break;
    case STEP_BICG_GRAM: bicg_gram((bicgstab_l_state *)state, sums, step->index, step->length); break;
    case STEP_BICG_CYCLE: bicg_cycle((bicgstab_l_state *)state, sums); break;
    case STEP_MR: mr_length(state, sums); break;
    case STEP_GCR_PROJECT: gcr_project((gcr_state *)state, sums, step->index); break;
    case STEP_GCR_LENGTH: gcr_length((gcr_state *)state, sums, step->index, step->length); break;
    case STEP_GCR_RESIDUAL: gcr_residual((gcr_state *)state, sums, step->length); break;
    case STEP_KEEP_DOTS: keep_dots((scalar *)state + step->index, sums, step->length); break;
    default: break;
    }
}
