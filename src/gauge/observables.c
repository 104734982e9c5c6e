#include "gauge/observables.h"

#include "field/padded.h"

#include <math.h>

/* The plaquettes need padded links. */
static double site_mean(field links, int which)
{
    const plaquette_arguments arguments = {{0}, links.view};
    launch launch = launch_over(field_columns(links, 0, 1), KERNEL_plaquette, &arguments);
    launch.sums = PLAQUETTE_SUMS;
    launch.cost = (launch_cost){0, 4.0 * (double)site_bytes(links.shape), 12 * 198 + 10 * 36};
    device_launch(&launch);
    double sums[PLAQUETTE_SUMS];
    return device_read_sums(field_device(links), sums, PLAQUETTE_SUMS)
               ? sums[which] / (double)links.domain->lattice.global_sites
               : NAN;
}

double gauge_plaquette(const gauge *gauge)
{
    field links = field_pad(gauge->links, 1);
    const double mean = site_mean(links, SUM_PLAQUETTE) / (6 * 3);
    field_release(&links);
    return mean;
}

double gauge_link_trace(const gauge *gauge) { return site_mean(gauge->links, SUM_LINK_TRACE) / (4 * 3); }

bool gauge_require_finite(gauge *gauge)
{
    if (gauge->version_found_finite != gauge->version && !isfinite(site_mean(gauge->links, SUM_LINK_NORM2)))
        return report_failure(gauge_report(gauge), TREFOIL_ERROR_NUMERIC,
                              "a link of the gauge field is not finite, or its square is not");
    gauge->version_found_finite = gauge->version;
    return report_ok(gauge_report(gauge));
}
