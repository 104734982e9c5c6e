/* Contractions of propagators, whose action and source are told by their shape. */
#pragma once

#include "reference/spinor.h"

reference_spin reference_meson_gamma(trefoil_channel channel);

/* One value for each site. The two channels differ only in a three-point function. */
const double complex *reference_contract(reference_spinor quark, reference_spinor partner,
                                         trefoil_channel sink, trefoil_channel source);

/* One sum for each time, counted from the origin's. Earlier slices are multiplied by `crossing`. */
const double complex *reference_sum_slices(reference_lattice lattice, const double complex *values,
                                           const int origin[4], const int momentum[3],
                                           double complex crossing);

/* That factor for a channel. */
double complex reference_crossing(trefoil_channel channel, double time_phase);

/* All of the above, for one quark at rest. It is the real part. */
const double *reference_correlator(reference_spinor propagator, trefoil_channel channel, int source_time,
                                   double time_phase);
