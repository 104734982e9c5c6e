/* A Chebyshev polynomial of a search's operator. It lies between -1 and 1 within the window, and falls
 * steeply below it. Its degree is odd, so the wanted eigenvalues stay the lowest even if the window's top is
 * too low. */
#pragma once

#include "eigen/window.h"

typedef struct {
    search *search;
    spectral_window window;
    int degree;
    double growth;            /* the logarithm of what it makes of the lowest eigenvalue, nearly */
    recurrence_step steps[2]; /* the first, and all later ones */
    coefficients numbers;     /* the same, on the device */
    recording recording;
} filter;

/* Close it even after a failure. */
filter filter_open(search *s, spectral_window window);
void filter_close(filter *f);

/* Replaces the next block by its image, and spoils the other work blocks. The host does not wait. */
void filter_apply(filter *f);
