/* The library's operators, each beside its twin in the reference. */
#pragma once

#include "reference/dirac.h"
#include "support/fields.h"

typedef struct {
    reference_lattice lattice;
    trefoil_gauge *gauge;
    trefoil_operator *dirac;
    reference_dirac reference;
} twin_operator;

/* One use of an operator. The parity is that of its input. */
typedef struct {
    trefoil_part part;
    trefoil_parity parity;
    bool adjoint;
    trefoil_precision precision;
} application;

/* A heavy quark, with a different twist in each direction. */
trefoil_operator_options action_options(trefoil_action action);
void for_each_action(void (*check)(trefoil_operator_options options));

trefoil_operator *keep_operator(trefoil_operator *dirac);
trefoil_operator *make_operator(trefoil_gauge *gauge, trefoil_operator_options options);
twin_operator make_twin(reference_gauge links, trefoil_operator_options options);

twin_operator make_rough_twin(reference_lattice lattice, trefoil_operator_options options);

/* The clover action on smooth links. */
twin_operator make_clover_twin(reference_lattice lattice);

application full_operator(trefoil_precision precision);

/* Also asserts that the input is left alone. The output holds noise beforehand. */
reference_spinor apply_operator(trefoil_operator *dirac, application use, reference_spinor in);

/* Allows for two hops with links that are just lossless. */
double operator_tolerance(trefoil_precision precision);

void assert_matches_reference(const twin_operator *twin, application use, int columns);
