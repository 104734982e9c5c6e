#include "api/measurement.h"

#include "measure/correlators.h"

bool require_propagators(const trefoil_operator *dirac, const quark_source *source,
                         const trefoil_spinor *propagators, int count)
{
    const field_shape shape = propagator_shape_for(dirac->dirac, source);
    return require_shaped(dirac, propagators, "propagator", shape) &&
           require_whole(propagators, "propagator") &&
           require(dirac->context, propagators->field.shape.columns == count * shape.columns,
                   count == 1 ? "a propagator has %d columns, not %d"
                              : "these propagators have %d columns, not %d",
                   count * shape.columns, propagators->field.shape.columns) &&
           require(dirac->context, !fields_overlap(source->propagator, propagators->field),
                   "the source's propagator shares memory with the result");
}

bool take_point_source(const trefoil_operator *dirac, quark_source *source, const int origin[4],
                       const trefoil_spinor *propagator)
{
    if (!require_given(dirac->context, origin, "origin")) return false;
    *source = point_source_at(origin);
    return require_propagators(dirac, source, propagator, 1) &&
           require_site(propagator->field.domain, origin, "origin");
}

bool require_any_propagator(const trefoil_operator *dirac, const trefoil_spinor *propagator, const char *name)
{
    return require_shaped(dirac, propagator, name, propagator_shape(dirac->dirac)) &&
           require_whole(propagator, name) &&
           require(dirac->context, source_indices_of(dirac->dirac, propagator->field.shape.columns).spins,
                   "%s has %d columns, which no source gives for the %s action", name,
                   propagator->field.shape.columns, action_info(dirac->dirac->options.action)->name);
}

bool require_three_points(const trefoil_operator *dirac, trefoil_channel channel, const char *name)
{
    return require(dirac->context, dirac->dirac->spins == 4, "the %s action has no three-point functions",
                   action_info(dirac->dirac->options.action)->name) &&
           require_range(dirac->context, channel, 0, TREFOIL_MESON_CHANNELS - 1, name);
}
