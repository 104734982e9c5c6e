#include "gauge/flow.h"

#include "gauge/observables.h"
#include "gauge/smearing.h"

#include <math.h>

/* The roughest mode decays at the rate 16, and the integrator damps rates up to 2.51 / step. */
static const double STABLE_STEP = 0.15;

static trefoil_flow_point measure(const evolution *flow, double t)
{
    const field_strength_arguments arguments = {{flow->special}, flow->links.view, flow->links.view};
    const field planes = field_columns(flow->links, 0, 3);
    launch launch = launch_over(planes, KERNEL_field_strength, &arguments);
    launch.sums = STRENGTH_SUMS;
    launch.cost = (launch_cost){4 * matrix_bytes(flow->special), 0, 8 * STAPLE_FLOPS + 4 * PRODUCT_FLOPS};
    tune_launch(&launch, &arguments.unwritten, planes);
    device_launch(&launch);
    double sums[3][STRENGTH_SUMS], total[STRENGTH_SUMS] = {0};
    if (!device_read_sums(field_device(planes), *sums, 3 * STRENGTH_SUMS))
        return (trefoil_flow_point){t, .plaquette = NAN, .energy = NAN, .charge = NAN};
    for (int n = 0; n < 3 * STRENGTH_SUMS; n++)
        total[n % STRENGTH_SUMS] += sums[n / STRENGTH_SUMS][n % STRENGTH_SUMS];
    const double sites = (double)planes.domain->lattice.global_sites;
    return (trefoil_flow_point){t, .plaquette = total[SUM_PLAQUETTE] / (6 * 3 * sites),
                                .energy = total[SUM_ENERGY] / sites,
                                .charge = total[SUM_CHARGE] / (4 * M_PI * M_PI)};
}

/* Lüscher's third-order scheme. Each exponent needs only the one before it. No launch overwrites what it
 * reads, so that the tuner may repeat it. */
static void take_step(evolution *flow, double step, field first, field second)
{
    stout_pass(flow, step / 4, 0, (field){0}, first);
    stout_pass(flow, step * 8 / 9, -17.0 / 9, first, second);
    stout_pass(flow, step * 3 / 4, -1, second, (field){0});
}

void gauge_flow(gauge *gauge, const trefoil_flow_options *options, trefoil_flow_point *points)
{
    if (!gauge_require_finite(gauge)) return;
    if (options->step > STABLE_STEP)
        report_warning(gauge_report(gauge), "the flow is unstable with a step of %g; use at most %g",
                       options->step, STABLE_STEP);
    evolution flow = evolution_begin(gauge, gauge, 4, 3 * options->steps);
    const field_shape shape = plain_shape(STORAGE_DOUBLE, 4, GENERATOR_REALS, false);
    field first = field_create(flow.links.domain, shape, "the flow's exponents");
    field second = field_create(flow.links.domain, shape, "the flow's exponents");
    if (points) points[0] = measure(&flow, options->start);
    gauge_begin_change(gauge);
    for (int done = 0; done < options->steps &&
                       evolution_continues(&flow, "flowing the links", (double)done / options->steps);
         done++) {
        take_step(&flow, options->step, first, second);
        if (points) points[done + 1] = measure(&flow, options->start + (done + 1) * options->step);
    }
    field_release(&second);
    field_release(&first);
    evolution_end(&flow);
}

typedef struct {
    double t, value;
} sample;

static sample action_at(const trefoil_flow_point *point)
{
    return (sample){point->t, point->t * point->t * point->energy};
}

/* t dW/dt, halfway to the next point. */
static sample slope_at(const trefoil_flow_point *point)
{
    const sample before = action_at(point), after = action_at(point + 1);
    const double t = (before.t + after.t) / 2;
    return (sample){t, t * (after.value - before.value) / (after.t - before.t)};
}

static double first_crossing(sample (*sample_at)(const trefoil_flow_point *),
                             const trefoil_flow_point *points, int count, double level)
{
    for (int n = 1; n < count; n++) {
        const sample before = sample_at(points + n - 1), after = sample_at(points + n);
        if (before.value < level && after.value >= level)
            return before.t + (after.t - before.t) * (level - before.value) / (after.value - before.value);
    }
    return NAN;
}

double flow_t0(const trefoil_flow_point *points, int count, double level)
{
    return first_crossing(action_at, points, count, level);
}

double flow_w0(const trefoil_flow_point *points, int count, double level)
{
    return sqrt(first_crossing(slope_at, points, count - 1, level));
}
