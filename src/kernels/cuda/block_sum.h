/* A sum over a thread block of whole warps, in a fixed order. */
#pragma once

INLINE double warp_sum(double value)
{
    unrolled_for (int bit = 16; bit > 0; bit /= 2) value += __shfl_xor_sync(~0U, value, bit);
    return value;
}

/* Only the first warp gets the sum. */
INLINE double block_sum(double value)
{
    __shared__ double of_warp[32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    return threadIdx.x < 32 ? warp_sum(threadIdx.x < blockDim.x / 32 ? of_warp[threadIdx.x] : 0) : 0;
}
