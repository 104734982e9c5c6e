/* Runs the site kernel KERNEL, of KERNEL_HEADER, with the constants FORM. */
#include "kernels/cuda/target.h"

#include KERNEL_HEADER

#define PASTE(name, suffix) name##suffix
#define ARGUMENTS_OF(name) PASTE(name, _arguments)

/* Returns the remainder, and leaves the quotient in *n. */
INLINE unsigned take_digit(unsigned *n, divisor base)
{
    const unsigned whole = *n;
    *n = (unsigned)((unsigned long long)whole * base.inverse >> base.shift);
    return whole - *n * base.value;
}

/* Returns false if the thread has no site, or none of its columns takes part. */
INLINE bool find_task(task *task, const gpu_sweep *sweep)
{
    unsigned plane_tile = sweep->backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    unsigned parity = sweep->backward ? gridDim.z - 1 - blockIdx.z : blockIdx.z;
    const unsigned column_block = take_digit(&plane_tile, sweep->column_blocks);
    const unsigned time_tile = take_digit(&parity, sweep->time_tiles),
                   slab = take_digit(&parity, sweep->slabs);
    const unsigned z_tile = slab * gridDim.y + (sweep->backward ? gridDim.y - 1 - blockIdx.y : blockIdx.y);
    const unsigned shift = sweep->tile_z_shift;
    const unsigned z = (z_tile << shift) + (threadIdx.y & ((1 << shift) - 1));
    const unsigned t = time_tile * (blockDim.y >> shift) + (threadIdx.y >> shift);
    const unsigned index =
        (t * sweep->slice_planes + z) * sweep->plane_sites + plane_tile * blockDim.x + threadIdx.x;
    task->x = site_at(sweep, index, sweep->first_parity + parity);

    bool any_wanted = false;
    for_each_column (g, task) {
        task->column[g] = (column_block * blockDim.z + threadIdx.z) * GROUP + g;
        task->wanted[g] =
            !sweep->mask.flags || *(const int *)(sweep->mask.flags + task->column[g] * sweep->mask.stride);
        any_wanted |= task->wanted[g];
    }
    return any_wanted && index < parity_sites(sweep);
}

extern "C" __global__ void run(const ARGUMENTS_OF(KERNEL) given, const gpu_sweep sweep)
{
    ARGUMENTS_OF(KERNEL) arguments = given;
    const decltype(given.form) form = {FORM};
    arguments.form = form;
    task task;
    if (find_task(&task, &sweep)) KERNEL(&arguments, &task);
}
