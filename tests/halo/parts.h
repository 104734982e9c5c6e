/* Holds every part of each action, with halos, against the reference. Each precision has a program of its
 * own, so that a GPU's kernels are compiled in parallel. */
#pragma once

#include <trefoil/trefoil.h>

int run_halo_part_tests(trefoil_precision tested);
