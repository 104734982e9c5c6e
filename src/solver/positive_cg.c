/* CG for a positive system. Its scalars are in kernels/steps/positive_cg.h. */
#include "solver/krylov.h"

enum { R, P, W, VECTOR_COUNT };

static void restart(const krylov *k)
{
    field_copy(krylov_vector(k, P), krylov_vector(k, R), WHERE(k, restarting));
}

void positive_cg_iteration(const krylov *k, int step_kind)
{
    const field r = krylov_vector(k, R), p = krylov_vector(k, P), w = krylov_vector(k, W), x = k->correction;
    krylov_apply(k, w, p, PRODUCT_SUMS, r, krylov_step(k, step_kind, 0, 0));
    const cg_update_arguments arguments = {
        {x.shape.storage}, x.view, r.view, p.view, w.view, COEFFICIENT(k, alpha), COEFFICIENT(k, beta)};
    launch launch = launch_over(r, KERNEL_cg_update, &arguments);
    launch.mask = WHERE(k, stepping);
    launch.cost =
        (launch_cost){0, (double)(2 * site_bytes(x.shape) + 5 * site_bytes(r.shape)), 6 * r.shape.reals};
    device_launch(&launch);
}

static void iterate(const krylov *k)
{
    for (int n = 0; n < ITERATIONS_BETWEEN_LOOKS; n++) positive_cg_iteration(k, STEP_POSITIVE_CG);
}

const krylov_method positive_cg_method = {.state_bytes = sizeof(krylov_state),
                                          .resume_step = STEP_RESUME,
                                          .vector_count = VECTOR_COUNT,
                                          .restart = restart,
                                          .iterate = iterate};
