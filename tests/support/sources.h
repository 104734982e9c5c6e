/* Sources, sinks and their contractions, held against the reference. */
#pragma once

#include "support/solves.h"

/* Away from the lattice's corner, with a momentum in each direction, and smeared in an odd number of steps.
 */
trefoil_source_options moving_source(trefoil_source_kind kind, reference_lattice lattice);

/* In the shape that the library gives for the source's propagator. */
reference_spinor noise_for_source(const twin_operator *twin, trefoil_source_options source, uint64_t seed);

reference_spinor fill_source(const twin_operator *twin, trefoil_source_options source);

/* Noise must follow from the plain noise of a context of this process alone. */
void assert_source_matches_reference(const twin_operator *twin, trefoil_source_options source);

/* For each kind of source that the action has, as moving_source() gives it. */
void assert_sources_match_reference(const twin_operator *twin);

/* A Gaussian sink, a wall, and both. */
void assert_sinks_match_reference(const twin_operator *twin);

/* [channel][momentum][t] */
const double complex *contract_pair(const trefoil_operator *dirac, trefoil_contraction_options options,
                                    reference_spinor quark, reference_spinor partner);

/* Two different quarks of noise in the source's shape, at three momenta, in the channels whose bits are set.
 * Only `three_point` and `source_channel` are taken from the options. */
void assert_contractions_match_reference(const twin_operator *twin, trefoil_source_options source,
                                         unsigned channels, trefoil_contraction_options options);
