#include "lattice/lattice.h"

bool lattice_initialise(report *report, lattice *lattice, const int dims[4])
{
    int64_t sites = 1;
    for (int mu = 0; mu < 4; mu++) {
        if (dims[mu] < 2 || dims[mu] % 2 || dims[mu] > TREFOIL_MAX_EXTENT)
            return report_failure(report, TREFOIL_ERROR_ARGUMENT,
                                  "the extent in %c is %d; it must be even, from 2 to %d", direction_name(mu),
                                  dims[mu], TREFOIL_MAX_EXTENT);
        lattice->extent[mu] = lattice->global[mu] = dims[mu];
        lattice->origin[mu] = 0;
        sites *= dims[mu];
    }
    if (sites > TREFOIL_MAX_LOCAL_SITES)
        return report_failure(report, TREFOIL_ERROR_ARGUMENT,
                              "a lattice of %dx%dx%dx%d is too large: one process holds at most %d sites",
                              dims[0], dims[1], dims[2], dims[3], TREFOIL_MAX_LOCAL_SITES);
    lattice->sites = lattice->global_sites = sites;
    return true;
}
