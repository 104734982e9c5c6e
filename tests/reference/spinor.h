/* Batches of quark fields. A field of one parity is held with zeros on the other. */
#pragma once

#include "reference/colour.h"
#include "reference/lattice.h"
#include "reference/spin.h"

#include <stdbool.h>
#include <stddef.h>
#include <trefoil/trefoil.h>

/* The index is 3 * spin + colour. */
typedef struct {
    double complex at[12];
} reference_quark;

typedef struct {
    reference_lattice lattice;
    int columns;
    reference_quark *quarks; /* [column][site] */
} reference_spinor;

/* Adds the product of `spin`, `colour` and `quark` to *sum. */
void reference_quark_add(reference_quark *sum, const reference_spin *spin, const reference_colour *colour,
                         const reference_quark *quark);

bool reference_has_site(reference_lattice lattice, trefoil_parity parity, int site);

reference_spinor reference_spinor_zero(reference_lattice lattice, int columns);
reference_spinor reference_spinor_random(reference_lattice lattice, int columns, uint64_t seed);

/* Column j is the unit vector at `site` with the index first_index + j. */
reference_spinor reference_point_source(reference_lattice lattice, int columns, const int site[4],
                                        int first_index);

size_t reference_quark_count(reference_spinor x);

/* These two share the memory of x. */
reference_quark *reference_quark_at(reference_spinor x, int column, int site);
reference_spinor reference_column(reference_spinor x, int column);

/* y += a x */
void reference_axpy(double complex a, reference_spinor x, reference_spinor y);

/* Sums over all columns; the dot product conjugates x. */
double complex reference_dot(reference_spinor x, reference_spinor y);
double reference_norm(reference_spinor x);

/* These return new fields. The sum is x + factor y. */
reference_spinor reference_spinor_scaled(double complex factor, reference_spinor x);
reference_spinor reference_spinor_sum(reference_spinor x, double complex factor, reference_spinor y);
reference_spinor reference_spinor_on(trefoil_parity parity, reference_spinor x);
reference_spinor reference_spinor_times(reference_spin spin, reference_spinor x);
reference_spinor reference_spinor_rotated(reference_spinor x, const reference_colour *rotation);
