/* Whole spectra of the reference's operators, by dense LAPACK. */
#pragma once

#include "reference/dirac.h"

typedef struct {
    int count;
    double *values; /* ascending */
} reference_spectrum;

/* Of TREFOIL_PART_NORMAL on that parity. */
reference_spectrum reference_normal_spectrum(const reference_dirac *dirac, trefoil_parity parity);

/* Of the periodic Laplacian in four directions if `slice` is negative, or else in three on that time slice.
 */
reference_spectrum reference_laplacian_spectrum(reference_gauge gauge, int slice);

/* All the eigenvalues of D, in no order. */
double complex *reference_dirac_spectrum(const reference_dirac *dirac, int *count);
