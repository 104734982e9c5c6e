/* The extents of a lattice and the numbering of its sites. */
#pragma once

#include "base/report.h"

typedef struct {
    int extent[4]; /* of this process's part */
    int global[4];
    int origin[4]; /* global coordinates of the local site 0; all even */
    int64_t sites; /* local */
    int64_t global_sites;
} lattice;

/* Fails, naming the direction or the limit, unless the extents are even and within the size limits. */
bool lattice_initialise(report *report, lattice *lattice, const int dims[4]);

/* The natural order has x fastest and t slowest. */
static inline int64_t natural_index(const int extent[4], const int x[4])
{
    return (((int64_t)x[3] * extent[2] + x[2]) * extent[1] + x[1]) * extent[0] + x[0];
}

static inline void natural_coordinates(const int extent[4], int64_t index, int x[4])
{
    for (int mu = 0; mu < 4; mu++) {
        x[mu] = (int)(index % extent[mu]);
        index /= extent[mu];
    }
}

/* The natural index in the whole lattice of a local one. */
static inline int64_t global_index(const lattice *lattice, int64_t local)
{
    int x[4];
    natural_coordinates(lattice->extent, local, x);
    for (int mu = 0; mu < 4; mu++) x[mu] += lattice->origin[mu];
    return natural_index(lattice->global, x);
}

static inline int site_parity(const int x[4]) { return (x[0] + x[1] + x[2] + x[3]) & 1; }

static inline char direction_name(int mu) { return "xyzt"[mu]; }
