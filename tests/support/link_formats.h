#pragma once

#include "support/operators.h"

/* Calls `check` with the operator remade from the reference's options, in 18, 12 and 8 reals. Asserts that
 * the links really are compressed so. */
void for_each_link_format(twin_operator twin, trefoil_precision precision,
                          void (*check)(const twin_operator *twin, trefoil_precision precision));
