/* What spreads quarks over their time slices: Gaussian smearing, and walls. The fields are in double
 * precision and on both parities, and are changed in place. */
#pragma once

#include "linop/laplacian.h"

typedef struct {
    laplacian_operator laplacian; /* of three directions */
    double width;
    int steps; /* 0: nothing is done */
} gaussian;

/* Collective, as is the next. */
void smear_quarks(field quarks, const gaussian *smearing);

/* Keeps of each time slice only its plane wave with that momentum. */
void project_on_wall(field quarks, const int momentum[3]);
