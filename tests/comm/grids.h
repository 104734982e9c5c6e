/* Process grids for the communicator in use, which has two or four ranks. */
#pragma once

#include "ranks.h"

/* A local lattice without interior sites. */
static const reference_lattice least_lattice = {{2, 2, 2, 2}};

/* The options' grid times the local extents. */
reference_lattice whole_lattice(const trefoil_context_options *options, reference_lattice local);

/* All ranks in a row, in the direction mu. */
trefoil_context_options row_options(int mu);

/* Makes test_context() one with the ranks in a row, and returns the whole lattice. */
reference_lattice use_row(int mu, reference_lattice local);

/* Calls `check` with the whole lattice, on a context with each grid. */
void for_each_grid(reference_lattice local, void (*check)(reference_lattice lattice));

/* As that, with only two grids, for what is costly. Ranks that share a GPU are slow, and never get more. */
void for_some_grids(reference_lattice local, void (*check)(reference_lattice lattice));
