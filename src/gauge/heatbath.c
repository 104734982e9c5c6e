#include "gauge/heatbath.h"

#include "gauge/observables.h"

/* A pass reads 12 reals of every link for each direction and parity, and multiplies out six staples. */
static const launch_cost UPDATE_COST = {0, 8 * 96 + 144, 19 * 42 + 12 * 132 + 198 + 3 * 190};

static void update_all_links(gauge *gauge, const trefoil_heatbath_options *options, int sweep, bool overrelax)
{
    for (int mu = 0; mu < 4; mu++)
        for (int parity = 0; parity < 2; parity++) {
            const field updated = field_parity(field_columns(gauge->links, mu, 1), parity);
            const heatbath_arguments arguments = {
                {overrelax}, gauge->links.view, updated.view, options->beta, options->seed, mu, sweep};
            launch launch = launch_over(updated, KERNEL_heatbath, &arguments);
            tune_launch(&launch, &arguments.updated, updated);
            launch.cost = UPDATE_COST;
            device_launch(&launch);
        }
}

bool gauge_heatbath(gauge *gauge, const trefoil_heatbath_options *options)
{
    if (!gauge_require_finite(gauge)) return false;
    for (int done = 0; done < options->sweeps && report_progress(gauge_report(gauge), "updating the links",
                                                                 (double)done / options->sweeps);
         done++) {
        for (int pass = 0; pass <= options->overrelaxations; pass++)
            update_all_links(gauge, options, options->first_sweep + done, pass > 0);
        gauge_changed(gauge);
        device_synchronize(field_device(gauge->links));
    }
    return gauge_require_finite(gauge);
}
