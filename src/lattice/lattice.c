#include "lattice/lattice.h"

#include "lattice/grid.h"

#include <string.h>

bool lattice_initialise(const comm *comm, lattice *lattice, const int dims[4])
{
    memset(lattice, 0, sizeof *lattice);
    int position[4];
    if (!grid_check_extents(comm->report, dims) || !grid_choose(comm, dims, lattice->grid) ||
        !grid_locate(comm, lattice->grid, position, lattice->neighbours))
        return false;
    lattice->split = comm->forced_halos;
    lattice->sites = lattice->global_sites = 1;
    for (int mu = 0; mu < 4; mu++) {
        lattice->global[mu] = dims[mu];
        lattice->extent[mu] = dims[mu] / lattice->grid[mu];
        lattice->origin[mu] = position[mu] * lattice->extent[mu];
        if (lattice->grid[mu] > 1) lattice->split |= 1 << mu;
        lattice->sites *= lattice->extent[mu];
        lattice->global_sites *= dims[mu];
    }
    return lattice->sites <= TREFOIL_MAX_LOCAL_SITES ||
           report_failure(comm->report, TREFOIL_ERROR_ARGUMENT,
                          "a lattice of %dx%dx%dx%d is too large: one process holds at most %d sites",
                          dims[0], dims[1], dims[2], dims[3], TREFOIL_MAX_LOCAL_SITES);
}
