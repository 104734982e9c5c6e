#include "support/updates.h"

reference_gauge random_links(reference_lattice lattice, uint64_t seed)
{
    trefoil_gauge *gauge = make_gauge(lattice);
    assert_ok(trefoil_gauge_randomize(gauge, seed));
    return download_gauge(gauge);
}

reference_gauge updated(reference_gauge links, trefoil_heatbath_options options)
{
    trefoil_gauge *gauge = upload_gauge(links);
    assert_ok(trefoil_gauge_heatbath(gauge, &options));
    return download_gauge(gauge);
}

reference_gauge thermalised_links(reference_lattice lattice)
{
    trefoil_heatbath_options options = default_heatbath;
    options.sweeps = 2;
    options.overrelaxations = 1;
    return updated(reference_gauge_create(lattice, SMOOTH_LINKS, 1), options);
}
