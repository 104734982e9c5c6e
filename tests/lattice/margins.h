#pragma once

#include "support/fields.h"

/* Pads a random field on test_context(). Each site within `depth` of the owned ones, in all directions at
 * once, must be a copy of the one with its global coordinates. */
void assert_pads(reference_lattice lattice, trefoil_precision precision, int depth);
