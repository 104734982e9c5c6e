/* CG on the normal equations. Its scalars are in kernels/steps/cg.h. */
#include "solver/krylov.h"

enum { R, P, PRODUCT, VECTOR_COUNT };

static int vector_count(const trefoil_solver_options *options)
{
    (void)options;
    return VECTOR_COUNT;
}

static void restart(const krylov *k) { field_zero(krylov_vector(k, P), WHERE(k, restarting)); }

static void iterate(const krylov *k)
{
    const field r = krylov_vector(k, R), p = krylov_vector(k, P), z = krylov_vector(k, PRODUCT), w = z;
    const application adjoint = {.adjoint = true,
                                 .mask = WHERE(k, running),
                                 .sums = 2,
                                 .step = krylov_step(k, STEP_CG_DIRECTION, 0, 0)};
    for (int n = 0; n < ITERATIONS_BETWEEN_LOOKS; n++) {
        k->system->apply(k->system, z, r, &adjoint);
        field_combine(&(combination){.y = p,
                                     .keep = KEEP_MULTIPLE,
                                     .multiple = COEFFICIENT(k, beta),
                                     .x = one_each(z),
                                     .mask = WHERE(k, running)});
        krylov_apply(k, w, p, 4, r, krylov_step(k, STEP_CG_LENGTH, 0, 0));
        field_advance(COEFFICIENT(k, alpha), p, w, k->correction, r, WHERE(k, stepping));
    }
}

const krylov_method cg_method = {sizeof(krylov_state), false, STEP_RESUME, vector_count, restart, iterate};
