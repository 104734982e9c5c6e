/* Inputs that break solvers, for each solver. Each inner precision has a program of its own, so that a
 * GPU's kernels are compiled in parallel. */
#pragma once

#include <trefoil/trefoil.h>

int run_pitfall_tests(trefoil_precision inner);

/* The same inputs for the default solver from each precision, with each further action. */
int run_action_pitfall_tests(void);

/* And for multigrid from each precision. */
int run_multigrid_pitfall_tests(void);

/* And for deflated CG. */
int run_deflation_pitfall_tests(void);
