#include "api/measurement.h"

#include <math.h>

trefoil_status trefoil_point_propagator(trefoil_operator *dirac, const int origin[4],
                                        const trefoil_solver_options *given, trefoil_spinor *propagator,
                                        trefoil_solve_result *results)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_solver_options options;
    quark_source source;
    if (enter(dirac->context) && take_point_source(dirac, &source, origin, propagator) &&
        take_solver_options(dirac, &options, given) && require_given(dirac->context, results, "results"))
        solve_propagator(
            &(propagator_job){dirac->op, dirac->dirac, &source, &options, propagator->field, results});
    return leave(dirac->context);
}

static bool require_masses(trefoil_context *context, const double *masses, int count)
{
    if (!require_range(context, count, 1, TREFOIL_MAX_SHIFTS, "mass_count") ||
        !require_given(context, masses, "masses"))
        return false;
    for (int k = 0; k < count; k++)
        require(context, isfinite(masses[k] * masses[k]), "masses[%d] is not finite, or its square is not",
                k);
    return report_ok(&context->report);
}

trefoil_status trefoil_source_solve(trefoil_operator *dirac, const double *masses, int mass_count,
                                    const trefoil_source_options *given_source,
                                    const trefoil_solver_options *given, trefoil_spinor *propagators,
                                    trefoil_solve_result *results)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = dirac->context;
    quark_source source;
    if (!enter(context) || !take_source(dirac, &source, given_source)) return leave(context);
    const double own_mass = dirac->dirac->options.mass;
    if (!masses && mass_count == 1) masses = &own_mass;
    trefoil_solver_options options;
    if (require_masses(context, masses, mass_count) &&
        require_propagators(dirac, &source, propagators, mass_count) &&
        take_solver_options(dirac, &options, given) && require_given(context, results, "results"))
        solve_propagators(
            &(propagator_job){dirac->op, dirac->dirac, &source, &options, propagators->field, results},
            masses, mass_count);
    return leave(context);
}
