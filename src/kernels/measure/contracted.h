/* What the contractions leave at each site: a 4 x 4 complex matrix, or up to three complex numbers. */
#pragma once

#include "kernels/interface.h"

enum { SPIN_MATRIX_REALS = 32, FEW_REALS = COLOUR_REALS };
