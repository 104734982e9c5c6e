/* Linear algebra on each time slice by itself. */
#pragma once

#include "kernels/eigen/combine_slices.h"
#include "kernels/eigen/site_dots.h"

#define EIGEN_KERNELS(KERNEL)                   \
    KERNEL(eigen, combine_slices, 1, IN_DOUBLE) \
    KERNEL(eigen, site_dots, 0, IN_DOUBLE)
