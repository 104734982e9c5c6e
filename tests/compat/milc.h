/* Plays MILC's part: its session, its arrays and its phases. The ranks divide the lattice as those of
 * test_context() do. */
#pragma once

#include "support/operators.h"

#include <quda_milc_interface.h>

enum { FLOATS = 1, DOUBLES = 2, LONGEST_SOLVE = 5000 };

/* On the current back end, for as long as it is kept. */
void use_milc_session(reference_lattice lattice, const void *communicator);

/* The members that staggered calls leave unset hold rubbish. */
QudaInvertArgs_t staggered_arguments(trefoil_parity parity);

/* This rank's sites. Links that are null give a null pointer. */
void *milc_links(reference_gauge links, int precision);
void *milc_vector(reference_spinor x, int precision);

/* The whole fields again. */
reference_gauge links_from_milc(const void *array, reference_lattice lattice, int precision);
reference_spinor vector_from_milc(void *array, reference_spinor like, int precision);

/* Puts MILC's staggered phases, and an antiperiodic time, into links that span `length` sites. */
reference_gauge with_phases(reference_gauge links, int length);

typedef struct {
    reference_gauge fat, three; /* the second's `links` may be null */
} staggered_links;

/* Neither unitary nor of one size, with twisted boundaries. */
staggered_links general_links(reference_lattice lattice, uint64_t seed);

reference_spinor random_vector(reference_lattice lattice, uint64_t seed);

/* MILC's D x, and b - (offset - D^2) x. */
reference_spinor milc_hop(staggered_links links, reference_spinor x);
reference_spinor milc_residual(staggered_links links, double offset, reference_spinor x, reference_spinor b);

/* The clover operator with periodic boundaries, and its site term times 2 kappa as MILC packs it. */
reference_dirac milc_clover(reference_gauge links, double kappa, double csw);
void *milc_clover_term(const reference_dirac *dirac, int precision);
