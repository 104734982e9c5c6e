/* CG on the normal equations. Its scalars are in kernels/steps/cg.h.
 *
 * Iterations come in pairs, each with its own direction, so that one pass over the correction serves both. */
#include "solver/krylov.h"

enum { R, W, FIRST_DIRECTION, VECTOR_COUNT = FIRST_DIRECTION + 2 };

static field direction(const krylov *k, int half) { return krylov_vector(k, FIRST_DIRECTION + half); }

static void restart(const krylov *k)
{
    for (int half = 0; half < 2; half++) field_zero(direction(k, half), WHERE(k, restarting));
}

static void step(const krylov *k, int half)
{
    const field r = krylov_vector(k, R), w = krylov_vector(k, W), p = direction(k, half);
    const application adjoint = {.adjoint = true,
                                 .mask = WHERE(k, running),
                                 .sums = 2,
                                 .step = krylov_step(k, STEP_CG_DIRECTION, 0, 0)};
    k->system->apply(k->system, w, r, &adjoint);
    field_combine(&(combination){.y = p,
                                 .x = two_batches(w, direction(k, !half)),
                                 .a = STATE_COEFFICIENTS(k, cg_state, mix),
                                 .mask = WHERE(k, running)});
    krylov_apply(k, w, p, 4, r, krylov_step(k, STEP_CG_LENGTH, half, 2));
    field_axpy(COEFFICIENT(k, minus_alpha), w, r, WHERE(k, stepping));
}

/* A column that stops in mid-pair will go on with a whole one, which looks for the last direction in its
 * second. */
static void iterate(const krylov *k)
{
    for (int n = 0; n < ITERATIONS_BETWEEN_LOOKS; n += 2) {
        step(k, 0);
        step(k, 1);
        field_combine(&(combination){.y = k->correction,
                                     .keep = KEEP_ALL,
                                     .x = batches_from(direction(k, 0), 2),
                                     .a = STATE_COEFFICIENTS(k, cg_state, weight),
                                     .mask = STATE_MASK(k, cg_state, in_pair)});
    }
    field_copy(direction(k, 1), direction(k, 0), STATE_MASK(k, cg_state, ended_on_half));
}

const krylov_method cg_method = {.state_bytes = sizeof(cg_state),
                                 .resume_step = STEP_RESUME,
                                 .vector_count = VECTOR_COUNT,
                                 .restart = restart,
                                 .iterate = iterate};
