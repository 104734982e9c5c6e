#include "reference/lattice.h"

static int stride(reference_lattice lattice, int mu)
{
    int sites = 1;
    for (int nu = 0; nu < mu; nu++) sites *= lattice.extent[nu];
    return sites;
}

int reference_volume(reference_lattice lattice) { return stride(lattice, 4); }

int reference_coordinate(reference_lattice lattice, int site, int mu)
{
    return site / stride(lattice, mu) % lattice.extent[mu];
}

int reference_site(reference_lattice lattice, const int x[4])
{
    int site = 0;
    for (int mu = 0; mu < 4; mu++) site += x[mu] * stride(lattice, mu);
    return site;
}

int reference_neighbour(reference_lattice lattice, int site, int mu, int step)
{
    int from = reference_coordinate(lattice, site, mu);
    int to = (from + step + lattice.extent[mu]) % lattice.extent[mu];
    return site + (to - from) * stride(lattice, mu);
}

int reference_parity(reference_lattice lattice, int site)
{
    int sum = 0;
    for (int mu = 0; mu < 4; mu++) sum += reference_coordinate(lattice, site, mu);
    return sum % 2;
}
