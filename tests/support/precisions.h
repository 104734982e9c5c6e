/* What to expect of each precision. */
#pragma once

#include <trefoil/trefoil.h>

const char *precision_name(trefoil_precision precision);

/* The relative size of one rounding: 2^-53, 2^-24 or 2^-15. */
double rounding(trefoil_precision precision);

trefoil_precision lower_precision(trefoil_precision a, trefoil_precision b);
void for_each_precision(void (*check)(trefoil_precision precision));
