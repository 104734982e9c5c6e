/* MILC's phases multiply every plaquette by -1, and so does its boundary every Polyakov loop. */
#include "arrays.h"

#include <string.h>

static trefoil_gauge *gather_links(const QudaMILCSiteArg_t *sites)
{
    require_given(sites, "sites");
    require(sites->site || sites->link, "both site and link are null pointers");
    if (!sites->site) return make_gauge(sites->link);
    const size_t bytes = SITE_LINK_REALS * real_bytes();
    require(sites->size >= bytes && sites->link_offset <= sites->size - bytes,
            "four links at link_offset do not fit in a site of that size");
    char *links = qudaAllocatePinned(session.sites * bytes);
    for (size_t k = 0; k < session.sites; k++)
        memcpy(links + k * bytes, (const char *)sites->site + k * sites->size + sites->link_offset, bytes);
    trefoil_gauge *gauge = make_gauge(links);
    qudaFreePinned(links);
    return gauge;
}

void qudaPlaquettePhased(int precision, double plaquettes[3], QudaMILCSiteArg_t *sites, int has_phases)
{
    begin_call(__func__, precision);
    require_given(plaquettes, "plaquettes");
    trefoil_gauge *gauge = gather_links(sites);
    check(trefoil_gauge_plaquette(gauge, &plaquettes[0]));
    check(trefoil_gauge_wilson_loops(gauge, 1, 1, &plaquettes[2]));
    trefoil_gauge_destroy(gauge);
    plaquettes[1] = 2 * plaquettes[0] - plaquettes[2];
    for (int k = 0; has_phases && k < 3; k++) plaquettes[k] *= -1;
}

void qudaPolyakovLoopPhased(int precision, double loop[2], int direction, QudaMILCSiteArg_t *sites,
                            int has_phases)
{
    begin_call(__func__, precision);
    require(direction == 3, "the direction must be 3, for time");
    trefoil_gauge *gauge = gather_links(sites);
    check(trefoil_gauge_polyakov(gauge, loop));
    trefoil_gauge_destroy(gauge);
    for (int k = 0; k < 2; k++) loop[k] *= has_phases ? -3 : 3;
}
