/* Hadron correlators of a point-source propagator. */
#pragma once

#include "field/field.h"

/* As trefoil_correlators(), for valid arguments; `time_phase` is the boundary's, in units of pi. */
bool contract_correlators(field propagator, int source_time, double time_phase,
                          const trefoil_channel *channels, int channel_count, double *correlators);
