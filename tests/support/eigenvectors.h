/* Searches for eigenvectors whose reports are held against the reference. */
#pragma once

#include "reference/spectrum.h"
#include "support/operators.h"

typedef struct {
    trefoil_spinor *spinor;
    reference_spinor vectors;
    double *values, *residuals;
    trefoil_eigen_result result;
} eigensystem;

static const trefoil_eigen_options default_search = TREFOIL_EIGEN_DEFAULTS;

/* Whatever the outcome, these assert that the vectors are orthonormal, that the values ascend, and that each
 * reported residual is true. */
eigensystem find_eigenvectors(const twin_operator *twin, int count, trefoil_eigen_options options);
eigensystem find_laplacian_eigenvectors(reference_gauge links, int directions, int count,
                                        trefoil_eigen_options options);

/* Asserts that it converged to the default tolerance, with these as the values of one slice, or of all. */
void assert_lowest(eigensystem found, int slice, const double *expected);

/* These three find eigenvalues, and hold them against dense LAPACK. */
eigensystem assert_finds_lowest(const twin_operator *twin, int count, trefoil_eigen_options options);
eigensystem assert_finds_laplacian(reference_gauge links, int directions, int count);
eigensystem assert_finds_end(const twin_operator *twin, trefoil_spectrum_end end, int count,
                             trefoil_eigen_options options);
