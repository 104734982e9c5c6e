#include "measure/correlators.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

typedef double slice_sums[CONTRACTED_REALS];

static void sum_contractions(field propagator, slice_sums *sums)
{
    device *device = field_device(propagator);
    const size_t bytes = propagator.domain->lattice.extent[3] * sizeof *sums;
    field sites =
        field_create(propagator.domain,
                     (field_shape){STORAGE_DOUBLE, PARITY_BOTH, 1, CONTRACTED_REALS, false}, "contractions");
    double *device_sums = device_allocate(device, bytes, "contractions");
    const contract_arguments arguments = {{0}, sites.view, propagator.view};
    launch launch = launch_over(sites, KERNEL_contract, &arguments);
    launch.cost = (launch_cost){
        0, (double)(propagator.shape.columns * site_bytes(propagator.shape) + site_bytes(sites.shape)),
        9 * (6 * 64 + 4 * 512 + 160)};
    device_launch(&launch);
    device_sum_slices(propagator.domain, &(slice_sum_arguments){sites.view, CONTRACTED_REALS, device_sums});
    device_download(device, sums, device_sums, bytes);
    device_release(device, device_sums);
    field_release(&sites);
}

/* Three quarks that reach a slice before the source's have each crossed the boundary. */
static double nucleon(const slice_sums sums, bool crossed, double time_phase)
{
    const double angle = crossed ? M_PI * remainder(3 * time_phase, 2) : 0;
    return sums[CONTRACTED_NUCLEON] * cos(angle) - sums[CONTRACTED_NUCLEON + 1] * sin(angle);
}

bool contract_correlators(field propagator, int source_time, double time_phase,
                          const trefoil_channel *channels, int channel_count, double *correlators)
{
    const int length = propagator.domain->lattice.global[3];
    slice_sums *sums = host_allocate(field_report(propagator), length, sizeof *sums, "contractions");
    if (!sums) return false;
    sum_contractions(propagator, sums + propagator.domain->lattice.origin[3]);
    comm_sum(field_device(propagator)->comm, *sums, (size_t)length * CONTRACTED_REALS);
    for (int k = 0; k < channel_count; k++)
        for (int t = 0; t < length; t++) {
            const int slice = (source_time + t) % length;
            correlators[(size_t)k * length + t] = channels[k] == TREFOIL_CHANNEL_NUCLEON
                                                      ? nucleon(sums[slice], slice < source_time, time_phase)
                                                      : sums[slice][channels[k]];
        }
    free(sums);
    return report_ok(field_report(propagator));
}
