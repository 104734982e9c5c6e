/* Block (k, t) sums real k over time slice t. */
#include "kernels/cuda/scalar.h"

#include "kernels/cuda/block_sum.h"
#include "kernels/cuda/layout.h"
#include "kernels/transfer.h"

extern "C" __global__ void run(const slice_sum_arguments a, const gpu_sweep sweep)
{
    const unsigned sites = sweep.extent[0] / 2 * sweep.extent[1] * sweep.extent[2];
    double sum = 0;
    for (unsigned n = threadIdx.x; n < sites; n += blockDim.x) {
        const char *even = a.field.data + byte_offset(blockIdx.y * sites + n, 8 * blockIdx.x, 8 * a.reals);
        sum += *(const double *)even + *(const double *)(even + a.field.parity_bytes);
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) a.sums[blockIdx.y * a.reals + blockIdx.x] = sum;
}
