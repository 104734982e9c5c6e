/* Matrices in spin, in the DeGrand-Rossi basis. */
#pragma once

#include <complex.h>

typedef struct {
    double complex at[4][4];
} reference_spin;

extern const reference_spin reference_spin_unit, reference_gamma[4];

reference_spin reference_gamma5(void);
reference_spin reference_spin_product(reference_spin a, reference_spin b);

/* a + factor b */
reference_spin reference_spin_sum(reference_spin a, double complex factor, reference_spin b);
