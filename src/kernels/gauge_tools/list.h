/* Kernels that smear links, flow them, fix their gauge and follow paths. */
#pragma once

#include "kernels/gauge_tools/carry.h"
#include "kernels/gauge_tools/decorate.h"
#include "kernels/gauge_tools/field_strength.h"
#include "kernels/gauge_tools/fix_gauge.h"
#include "kernels/gauge_tools/multiply_adds.h"
#include "kernels/gauge_tools/stout.h"

#define GAUGE_TOOLS_KERNELS(KERNEL)                   \
    KERNEL(gauge_tools, carry, 0, IN_DOUBLE)          \
    KERNEL(gauge_tools, decorate, 0, IN_DOUBLE)       \
    KERNEL(gauge_tools, field_strength, 0, IN_DOUBLE) \
    KERNEL(gauge_tools, fix_gauge, 0, IN_DOUBLE)      \
    KERNEL(gauge_tools, multiply_adds, 0, IN_DOUBLE)  \
    KERNEL(gauge_tools, stout, 0, IN_DOUBLE)
