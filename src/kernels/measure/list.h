/* Kernels that make sources, smear quarks and measure propagators. */
#pragma once

#include "kernels/measure/contract.h"
#include "kernels/measure/join_chiralities.h"
#include "kernels/measure/laplacian.h"
#include "kernels/measure/pack_colours.h"

#define MEASURE_KERNELS(KERNEL)                     \
    KERNEL(measure, contract, 0, IN_DOUBLE)         \
    KERNEL(measure, join_chiralities, 0, IN_DOUBLE) \
    KERNEL(measure, laplacian, 1, IN_DOUBLE)        \
    KERNEL(measure, pack_colours, 0, IN_DOUBLE)
