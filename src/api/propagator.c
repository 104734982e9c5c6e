#include "api/measurement.h"

#include <math.h>

trefoil_status trefoil_propagator(trefoil_operator *dirac, const int origin[4],
                                  const trefoil_solver_options *given, trefoil_spinor *propagator,
                                  trefoil_solve_result *results)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_solver_options options;
    quark_source source;
    if (enter(dirac->context) && take_point_source(dirac, &source, origin, propagator, 1) &&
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

static void solve_masses(trefoil_operator *dirac, const double *masses, int mass_count,
                         const quark_source *source, const trefoil_solver_options *given,
                         trefoil_spinor *propagators, trefoil_solve_result *results)
{
    trefoil_solver_options options;
    if (take_solver_options(dirac, &options, given) && require_given(dirac->context, results, "results"))
        solve_propagators(
            &(propagator_job){dirac->op, dirac->dirac, source, &options, propagators->field, results}, masses,
            mass_count);
}

trefoil_status trefoil_propagators(trefoil_operator *dirac, const double *masses, int mass_count,
                                   const int origin[4], const trefoil_solver_options *options,
                                   trefoil_spinor *propagators, trefoil_solve_result *results)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = dirac->context;
    quark_source source;
    if (enter(context) && require_action(dirac, "mass") && require_masses(context, masses, mass_count) &&
        take_point_source(dirac, &source, origin, propagators, mass_count))
        solve_masses(dirac, masses, mass_count, &source, options, propagators, results);
    return leave(context);
}

trefoil_status trefoil_source_solve(trefoil_operator *dirac, const double *masses, int mass_count,
                                    const trefoil_source_options *given,
                                    const trefoil_solver_options *options, trefoil_spinor *propagators,
                                    trefoil_solve_result *results)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = dirac->context;
    quark_source source;
    if (enter(context) && take_source(dirac, &source, given) && require_masses(context, masses, mass_count) &&
        require_propagators(dirac, &source, propagators, mass_count))
        solve_masses(dirac, masses, mass_count, &source, options, propagators, results);
    return leave(context);
}
