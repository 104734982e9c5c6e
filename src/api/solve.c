#include "solver/solve.h"
#include "api/handles.h"
#include "measure/correlators.h"
#include "measure/propagator.h"
#include "measure/source.h"
#include "solver/guess.h"

#include <math.h>

static bool take_solver_options(const trefoil_operator *dirac, trefoil_solver_options *options,
                                const trefoil_solver_options *given)
{
    trefoil_context *context = dirac->context;
    *options = (trefoil_solver_options)TREFOIL_SOLVER_DEFAULTS;
    return take_options(context, options, sizeof *options, given) &&
           require_range(context, options->solver, 0, TREFOIL_SOLVER_GCR, "solver") &&
           require_range(context, options->precision, 0, TREFOIL_PRECISION_HALF, "precision") &&
           require(context, storage_of(options->precision) <= dirac->op->lowest_storage,
                   "the operator does not accept this precision") &&
           require_range(context, options->even_odd, 0, TREFOIL_EVEN_ODD_NONE, "even_odd") &&
           require(context, isfinite(options->tolerance) && options->tolerance > 0,
                   "tolerance must be finite and positive") &&
           require(context, isfinite(options->heavy_quark_tolerance) && options->heavy_quark_tolerance >= 0,
                   "heavy_quark_tolerance must be finite and not negative") &&
           require_range(context, options->max_iterations, 0, INT32_MAX, "max_iterations") &&
           require_range(context, options->degree, 1, MAX_DEGREE, "degree") &&
           require_range(context, options->restart, 1, MAX_RESTART, "restart") &&
           require_range(context, options->smoothing_steps, 0, 100, "smoothing_steps");
}

static bool require_equation(const trefoil_operator *dirac, const trefoil_spinor *x, const trefoil_spinor *b)
{
    return require_whole(dirac, x, "x") && require_whole(dirac, b, "b") &&
           require_alike(x, b, "b", SAME_COLUMNS | NO_OVERLAP);
}

trefoil_status trefoil_solve(trefoil_operator *dirac, trefoil_spinor *x, const trefoil_spinor *b,
                             const trefoil_solver_options *given, trefoil_solve_result *results)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_solver_options options;
    if (enter(dirac->context) && require_equation(dirac, x, b) &&
        take_solver_options(dirac, &options, given) && x->field.shape.columns &&
        require_given(dirac->context, results, "results"))
        solve(dirac->op, x->field, b->field, &options, 0, x->field.shape.columns, results);
    return leave(dirac->context);
}

trefoil_status trefoil_guess(trefoil_operator *dirac, trefoil_spinor *x, const trefoil_spinor *b,
                             const trefoil_spinor *earlier)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    if (enter(dirac->context) && require_equation(dirac, x, b) &&
        require_alike(x, earlier, "earlier", SAME_PARITY))
        guess_from_earlier(dirac->op, x->field, b->field, earlier->field);
    return leave(dirac->context);
}

static bool require_propagator(const trefoil_operator *dirac, const int origin[4],
                               const trefoil_spinor *propagator)
{
    return require_whole(dirac, propagator, "propagator") &&
           require(dirac->context, propagator->field.shape.columns == PROPAGATOR_COLUMNS,
                   "a propagator has 12 columns, not %d", propagator->field.shape.columns) &&
           require_given(dirac->context, origin, "origin") &&
           require_site(propagator->field.domain, origin, "origin");
}

trefoil_status trefoil_propagator(trefoil_operator *dirac, const int origin[4],
                                  const trefoil_solver_options *given, trefoil_spinor *propagator,
                                  trefoil_solve_result results[12])
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_solver_options options;
    if (enter(dirac->context) && require_propagator(dirac, origin, propagator) &&
        take_solver_options(dirac, &options, given) && require_given(dirac->context, results, "results"))
        solve_propagator(dirac->op, origin, &options, propagator->field, results);
    return leave(dirac->context);
}

static bool require_channels(trefoil_context *context, const trefoil_channel *channels, int count)
{
    if (!require_range(context, count, 1, INT32_MAX, "channel_count") ||
        !require_given(context, channels, "channels"))
        return false;
    for (int k = 0; k < count; k++)
        require_range(context, channels[k], 0, TREFOIL_CHANNEL_NUCLEON, "a channel");
    return report_ok(&context->report);
}

trefoil_status trefoil_correlators(const trefoil_operator *dirac, const int origin[4],
                                   const trefoil_spinor *propagator, const trefoil_channel *channels,
                                   int channel_count, double *correlators)
{
    if (!dirac) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = dirac->context;
    if (enter(context) &&
        require(context, dirac->dirac, "a custom operator's boundary phases are not known") &&
        require_propagator(dirac, origin, propagator) && require_channels(context, channels, channel_count) &&
        require_given(context, correlators, "correlators"))
        contract_correlators(propagator->field, origin[3], dirac->dirac->options.phases[3], channels,
                             channel_count, correlators);
    return leave(context);
}
