/* Landau and Coulomb gauge fixing, by overrelaxation. */
#pragma once

#include "gauge/gauge.h"

/* Collective. */
trefoil_fix_result gauge_fix(gauge *gauge, const trefoil_fix_options *options);
