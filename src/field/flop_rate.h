#pragma once

#include "field/field.h"

/* Local. In flops per second; see trefoil_context_flop_rate(). */
double measure_flop_rate(device *device);
