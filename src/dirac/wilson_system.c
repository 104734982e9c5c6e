#include "dirac/wilson_system.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    linear_system system;
    wilson_stencil exact, inner;
    trefoil_even_odd form;
    field between;
} wilson_system;

static void apply(linear_system *system, field out, field in, const application *how)
{
    const wilson_system *self = (const wilson_system *)system;
    wilson_apply(&self->inner, self->form, out, in, self->between, how);
}

/* x_odd = A^-1 (b_odd + H x_even / 2) */
static void complete(linear_system *system, field x, field b, column_mask mask)
{
    const wilson_pass pass = {WILSON_ADD_DIVIDE, 0.5, .out = field_parity(x, PARITY_ODD), .in = x,
                              .source = b};
    wilson_hop(&((const wilson_system *)system)->exact, &pass, &(application){.mask = mask});
}

static void residual(linear_system *system, field r, field x, field b, column_mask mask)
{
    const wilson_pass pass = {
        WILSON_RESIDUAL, -0.5, .out = r, .in = x, .own = field_parity(x, r.shape.parity), .source = b};
    wilson_hop(&((const wilson_system *)system)->exact, &pass, &(application){.mask = mask, .sums = 2});
}

static void precondition(linear_system *system, field r, column_mask mask)
{
    wilson_site_term(&((const wilson_system *)system)->exact, true, r, r, mask);
}

static void close_system(linear_system *system)
{
    field_release(&((wilson_system *)system)->between);
    free(system);
}

linear_system *wilson_system_open(const wilson_stencil *exact, const wilson_stencil *inner,
                                  const system_request *request)
{
    wilson_system *self = host_allocate(request->domain->device->report, 1, sizeof *self, "a linear system");
    if (!self) return NULL;
    const bool reduced = request->even_odd != TREFOIL_EVEN_ODD_NONE;
    *self = (wilson_system){.exact = *exact, .inner = *inner, .form = request->even_odd};
    self->system =
        (linear_system){.parity = reduced ? PARITY_EVEN : PARITY_BOTH,
                        .replayable = true,
                        .apply = apply,
                        .complete = reduced ? complete : NULL,
                        .residual = residual,
                        .precondition = self->form == TREFOIL_EVEN_ODD_SYMMETRIC ? precondition : NULL,
                        .close = close_system};
    if (reduced)
        self->between =
            field_create(request->domain, spinor_shape(request->storage, PARITY_ODD, request->columns),
                         "a solver's vectors");
    return &self->system;
}
