/* Finds the part of a hermitian operator's spectrum that a polynomial should damp. */
#pragma once

#include "eigen/search.h"

typedef struct {
    double lowest; /* about the lowest eigenvalue */
    double cut;    /* most likely above the wanted ones, and a few more */
    double top;    /* above all of them */
} spectral_window;

/* Collective. Spoils the search's work blocks. */
spectral_window find_window(search *s);
