/* A block moves 32 sites of an array through shared memory, so that both sides are coalesced. */
#include "kernels/cuda/scalar.h"

#include "kernels/cuda/layout.h"
#include "kernels/transfer.h"

typedef struct {
    double values[CELL_SITES][MOST_REALS + 1]; /* the odd length spreads sites over the banks */
    unsigned index[CELL_SITES];
    int parity[CELL_SITES];
} staged_sites;

/* Words that need no conversion keep their bits, whatever those are. */
INLINE void move_real(double *staged, char *memory, int bytes, const reorder_arguments *a, bool to_memory)
{
    const bool converted = a->field_real_bytes != a->array_real_bytes;
    if (!to_memory)
        *staged = bytes == 8  ? *(double *)memory
                  : converted ? *(float *)memory
                              : __hiloint2double(0, *(int *)memory);
    else if (bytes == 8)
        *(double *)memory = *staged;
    else
        *(int *)memory = converted ? __float_as_int((float)*staged) : __double2loint(*staged);
}

INLINE void move_array(staged_sites *staged, const reorder_arguments *a, int sites)
{
    const int width = a->reals * a->parts;
    char *first = (char *)a->array + (long long)blockIdx.x * CELL_SITES * width * a->array_real_bytes;
    for (int n = threadIdx.x; n < sites * width; n += blockDim.x)
        move_real(&staged->values[n / width][n % width], first + n * a->array_real_bytes, a->array_real_bytes,
                  a, !a->to_field);
}

/* Threads go by real of a packet, then site, then packet: the field's own order. */
INLINE void move_field(staged_sites *staged, const reorder_arguments *a, int sites)
{
    const int bytes = a->field_real_bytes, packet_reals = PACKET_BYTES / bytes;
    const int packets = (a->reals + packet_reals - 1) / packet_reals;
    for (int part = 0; part < a->parts; part++)
        for (int n = threadIdx.x; n < CELL_SITES * packets * packet_reals; n += blockDim.x) {
            const int site = n / packet_reals % CELL_SITES,
                      k = n / (packet_reals * CELL_SITES) * packet_reals + n % packet_reals;
            if (site >= sites || k >= a->reals) continue;
            char *data =
                a->field.data + part * a->field.column_bytes + staged->parity[site] * a->field.parity_bytes;
            move_real(&staged->values[site][part * a->reals + array_position(k, a->colour_first)],
                      data + byte_offset(staged->index[site], k * bytes, a->reals * bytes), bytes, a,
                      a->to_field);
        }
}

extern "C" __global__ void run(const reorder_arguments a, const gpu_sweep sweep)
{
    __shared__ staged_sites staged;
    const long long done = (long long)blockIdx.x * CELL_SITES;
    const int sites = (int)min(a.range.count - done, (long long)CELL_SITES);
    if (threadIdx.x < sites)
        staged.index[threadIdx.x] =
            range_site(sweep.extent, &a.range, done + threadIdx.x, &staged.parity[threadIdx.x]) / 2;
    if (a.to_field) move_array(&staged, &a, sites);
    __syncthreads();
    move_field(&staged, &a, sites);
    __syncthreads();
    if (!a.to_field) move_array(&staged, &a, sites);
}
