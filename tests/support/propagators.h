/* Propagators that are held against the reference. */
#pragma once

#include "support/solves.h"

/* Lasts until the test ends. */
const trefoil_source_options *point_at(const int origin[4]);

/* In the shape that the library gives for `count` of the operator's propagators. */
reference_spinor noise_for_propagators(const trefoil_operator *dirac, reference_lattice lattice, int count);

/* Asserts that each column reached the tolerance, and that its true residual is true. A domain wall's
 * propagator has too few layers for that, and must agree with the sinks of a solve for which it holds. */
void assert_is_propagator(const twin_operator *twin, const int origin[4], trefoil_solver_options options,
                          solution found);

/* These assert that of each propagator, and return them. */
solution solve_propagator(const twin_operator *twin, const int origin[4], trefoil_solver_options options);
solution solve_propagators(const twin_operator *twin, const double *masses, int mass_count,
                           const int origin[4], trefoil_solver_options options);
