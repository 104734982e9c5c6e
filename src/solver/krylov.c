#include "solver/krylov.h"

#include "base/memory.h"

#include <stdlib.h>

/* Any seed will do. A random shadow, unlike the source, is not orthogonal to whole parts of the lattice. */
static const uint64_t SHADOW_SEED = 0x5AD0;

static const krylov_method *const methods[] = {[TREFOIL_SOLVER_CG] = &cg_method,
                                               [TREFOIL_SOLVER_BICGSTAB] = &bicgstab_method,
                                               [TREFOIL_SOLVER_BICGSTAB_L] = &bicgstab_l_method,
                                               [TREFOIL_SOLVER_GCR] = &gcr_method};

bool krylov_open(krylov *k, linear_system *system, const system_request *request, trefoil_solver solver,
                 const trefoil_solver_options *options)
{
    *k = (krylov){
        .method = methods[solver], .options = options, .system = system, .columns = request->columns};
    if (!system) return false;
    domain *domain = request->domain;
    const int storage = request->storage, parity = system->parity, count = k->method->vector_count(options);
    /* Rounding the correction to 16 bits would undo most of what it gains. */
    const int correction_storage = storage == STORAGE_HALF ? STORAGE_SINGLE : storage;
    k->vectors =
        field_create(domain, spinor_shape(storage, parity, count * k->columns), "a solver's vectors");
    k->correction =
        field_create(domain, spinor_shape(correction_storage, parity, k->columns), "a solver's vectors");
    if (k->method->has_shadow) {
        k->shadow = field_create(domain, spinor_shape(storage, parity, 1), "a solver's vectors");
        field_randomize(k->shadow, SHADOW_SEED);
        k->shadow.view.column_bytes = 0;
    }
    k->states = device_allocate(domain->device, k->columns * k->method->state_bytes, "a solver's scalars");
    k->host_states =
        host_allocate(domain->device->report, k->columns, k->method->state_bytes, "a solver's scalars");
    return report_ok(domain->device->report);
}

void krylov_close(krylov *k)
{
    if (!k->system) return;
    device_forget(field_device(k->vectors), &k->recording);
    device_release(field_device(k->vectors), k->states);
    free(k->host_states);
    field_release(&k->shadow);
    field_release(&k->correction);
    field_release(&k->vectors);
    k->system->close(k->system);
    k->system = NULL;
}

static void iterate(void *argument)
{
    const krylov *k = argument;
    k->method->iterate(k);
}

bool krylov_iterate(krylov *k)
{
    device *device = field_device(k->vectors);
    if (k->system->replayable)
        device_repeat(device, &k->recording, iterate, k);
    else
        iterate(k);
    return device_download(device, k->host_states, k->states, k->columns * k->method->state_bytes);
}

void krylov_resume(krylov *k, field residual, coefficients scale)
{
    const column_mask selected = WHERE(k, selected);
    device_upload(field_device(residual), k->states, k->host_states, k->columns * k->method->state_bytes);
    field_zero(k->correction, selected);
    if (k->system->precondition) k->system->precondition(k->system, residual, selected);
    field_combine(&(combination){.y = krylov_vector(k, 0),
                                 .x = one_each(residual),
                                 .a = scale,
                                 .take_sums = true,
                                 .z = k->method->has_shadow ? one_each(k->shadow) : (vectors){.count = 0},
                                 .mask = selected,
                                 .step = krylov_step(k, k->method->resume_step, 0, 0)});
    k->method->restart(k);
}

void krylov_apply(const krylov *k, field out, field in, int sums, field with, solver_step step)
{
    k->system->apply(k->system, out, in,
                     &(application){.mask = WHERE(k, running), .sums = sums, .with = with, .step = step});
}
