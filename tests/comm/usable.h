#pragma once

#include "grids.h"

/* The ranks of test_context() are in step: an exchange of halos and a sum both give what they should. */
void assert_usable(reference_lattice lattice);
