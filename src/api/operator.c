#include "api/handles.h"

#include <math.h>
#include <stdlib.h>

static bool check_options(trefoil_context *context, const trefoil_operator_options *options)
{
    for (int mu = 0; mu < 4; mu++)
        require(context, isfinite(options->phases[mu]), "phases must be finite, and that in %c is not",
                direction_name(mu));
    const int reals = options->link_reals;
    return require_range(context, options->action, 0, TREFOIL_ACTION_CLOVER, "action") &&
           require(context, isfinite(options->mass), "mass is not finite") &&
           require(context, isfinite(options->csw), "csw is not finite") &&
           require(context, options->action == TREFOIL_ACTION_CLOVER || options->csw == 0,
                   "the Wilson action does not use csw") &&
           require(context, reals == 0 || reals == 8 || reals == 12 || reals == 18,
                   "link_reals is %d; it must be 0, 8, 12 or 18", reals);
}

static trefoil_operator *create(trefoil_gauge *gauge, const trefoil_operator_options *options)
{
    wilson_operator *dirac = wilson_create(gauge->gauge, options);
    trefoil_operator *handle = allocate_handle(gauge->context, sizeof *handle);
    if (!handle) {
        if (dirac) dirac->op.destroy(&dirac->op);
        return NULL;
    }
    gauge->references++;
    *handle = (trefoil_operator){context_retain(gauge->context), &dirac->op, gauge, dirac};
    return handle;
}

trefoil_status trefoil_operator_create(trefoil_gauge *gauge, const trefoil_operator_options *given,
                                       trefoil_operator **created)
{
    if (created) *created = NULL;
    if (!gauge) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = gauge->context;
    trefoil_operator_options options = TREFOIL_OPERATOR_DEFAULTS;
    if (enter(context) && require_given(context, created, "dirac") &&
        take_options(context, &options, sizeof options, given) && check_options(context, &options))
        *created = create(gauge, &options);
    return leave(context);
}

void trefoil_operator_destroy(trefoil_operator *dirac)
{
    if (!dirac) return;
    dirac->op->destroy(dirac->op);
    trefoil_gauge_destroy(dirac->gauge);
    trefoil_context_destroy(dirac->context);
    free(dirac);
}

trefoil_status trefoil_operator_apply(trefoil_operator *dirac, trefoil_part part, bool adjoint,
                                      trefoil_spinor *out, const trefoil_spinor *in)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = dirac->context;
    if (enter(context) && require_range(context, part, 0, TREFOIL_PART_EVEN_ODD_SYMMETRIC, "part") &&
        require_operand(dirac, out, "out") &&
        require_alike(out, in, "in", SAME_COLUMNS | SAME_PRECISION | NO_OVERLAP) &&
        require(context, out->field.shape.storage <= dirac->op->lowest_storage,
                "the operator does not accept this precision"))
        dirac->op->apply(dirac->op, part, adjoint, out->field, in->field);
    return leave(context);
}

trefoil_status trefoil_operator_link_reals(trefoil_operator *dirac, trefoil_precision precision, int columns,
                                           int *reals)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = dirac->context;
    if (enter(context) && require_given(context, reals, "reals") &&
        require(context, dirac->dirac, "a custom operator has no links") &&
        require_range(context, precision, TREFOIL_PRECISION_DOUBLE, TREFOIL_PRECISION_HALF, "precision"))
        *reals = wilson_link_reals(dirac->dirac, storage_of(precision), columns);
    return leave(context);
}
