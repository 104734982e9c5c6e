/* Products of DeGrand-Rossi gamma matrices, on the host. */
#pragma once

#include <trefoil/trefoil.h>

#include <complex.h>

/* Row s has one entry, in column s ^ flip: i^turns, negated once for each bit that s shares with `signs`. */
typedef struct {
    int flip, signs, turns;
} gamma_matrix;

/* For a meson channel. */
gamma_matrix gamma_of_channel(trefoil_channel channel);

/* g5 times that, which is what stands between the propagators. */
gamma_matrix vertex_of_channel(trefoil_channel channel);

double complex gamma_entry(gamma_matrix gamma, int row);
