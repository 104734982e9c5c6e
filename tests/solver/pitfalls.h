/* Inputs that break solvers, for each solver. Each inner precision has a program of its own, so that a
 * GPU's kernels are compiled in parallel. */
#pragma once

#include <trefoil/trefoil.h>

int run_pitfall_tests(trefoil_precision inner);
