/* What sources and sinks are made of. These return new fields. */
#pragma once

#include "reference/gauge.h"
#include "reference/spinor.h"

/* exp(i p (x - origin)) */
double complex reference_wave(reference_lattice lattice, int site, const int origin[3],
                              const int momentum[3]);
reference_spinor reference_times_wave(reference_spinor x, const int origin[3], const int momentum[3]);

/* Zero on all other slices. */
reference_spinor reference_on_slice(reference_spinor x, int time);

/* Each site gets the sum over its slice. */
reference_spinor reference_slice_totals(reference_spinor x);

reference_spinor reference_gaussian(reference_gauge gauge, const double phases[4], double width, int steps,
                                    reference_spinor x);
