#include "gauge/observables.h"

#include <math.h>

/* Runs the kernel once at each site. */
static void sum_over_sites(const gauge *gauge, kernel_id kernel, const void *arguments, launch_cost cost,
                           double *sums, int count)
{
    launch launch = launch_over(field_columns(gauge->links, 0, 1), kernel, arguments);
    launch.sums = count;
    launch.cost = cost;
    device_launch(&launch);
    if (!device_read_sums(field_device(gauge->links), sums, count))
        for (int k = 0; k < count; k++) sums[k] = NAN;
}

static double site_mean(const gauge *gauge, int which)
{
    const plaquette_arguments arguments = {{0}, gauge->links.view};
    const launch_cost cost = {0, 4.0 * (double)site_bytes(gauge->links.shape), 12 * 198 + 10 * 36};
    double sums[PLAQUETTE_SUMS];
    sum_over_sites(gauge, KERNEL_plaquette, &arguments, cost, sums, PLAQUETTE_SUMS);
    return sums[which] / (double)gauge_lattice(gauge)->global_sites;
}

double gauge_plaquette(const gauge *gauge) { return site_mean(gauge, SUM_PLAQUETTE) / (6 * 3); }
double gauge_link_trace(const gauge *gauge) { return site_mean(gauge, SUM_LINK_TRACE) / (4 * 3); }

void gauge_polyakov(const gauge *gauge, double polyakov[2])
{
    const lattice *lattice = gauge_lattice(gauge);
    const polyakov_arguments arguments = {{0}, gauge->links.view, lattice->extent[3]};
    sum_over_sites(gauge, KERNEL_polyakov, &arguments,
                   (launch_cost){0, (double)site_bytes(gauge->links.shape), 198}, polyakov, 2);
    for (int k = 0; k < 2; k++) polyakov[k] /= 3.0 * (double)lattice->global_sites / lattice->global[3];
}

bool gauge_require_finite(gauge *gauge)
{
    if (gauge->version_found_finite != gauge->version && !isfinite(site_mean(gauge, SUM_LINK_NORM2)))
        return report_failure(gauge_report(gauge), TREFOIL_ERROR_NUMERIC,
                              "a link of the gauge field is not finite");
    gauge->version_found_finite = gauge->version;
    return report_ok(gauge_report(gauge));
}
