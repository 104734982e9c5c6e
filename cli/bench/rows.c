#include "bench.h"

static const bench_unit microseconds = {"us", 1e-6}, milliseconds = {"ms", 1e-3}, seconds = {"s", 1},
                        per_triad = {PER_TRIAD, 0};

#define GPU TREFOIL_DEVICE_GPU
#define CPU TREFOIL_DEVICE_CPU
#define AUTO TREFOIL_PRECISION_AUTO
#define DOUBLE TREFOIL_PRECISION_DOUBLE
#define SINGLE TREFOIL_PRECISION_SINGLE
#define HALF TREFOIL_PRECISION_HALF
#define UNFORCED TREFOIL_TRANSPORT_AUTO
#define DIRECT TREFOIL_TRANSPORT_DIRECT
#define STAGED TREFOIL_TRANSPORT_STAGED

/* The heatbath is first, so that the other rows can use its field. */
const bench_row bench_rows[] = {
    {"heatbath", measure_heatbath, &seconds, GPU, 32, DOUBLE, 0, 0, UNFORCED},
    {"hop-double", measure_hop, &microseconds, GPU, 32, DOUBLE, 1, 0, UNFORCED},
    {"hop-single", measure_hop, &microseconds, GPU, 32, SINGLE, 1, 0, UNFORCED},
    {"hop-half", measure_hop, &microseconds, GPU, 32, HALF, 1, 0, UNFORCED},
    {"hop-single-12", measure_hop, &microseconds, GPU, 32, SINGLE, 12, 0, UNFORCED},
    {"hop-half-12", measure_hop, &microseconds, GPU, 32, HALF, 12, 0, UNFORCED},
    {"clover-double", measure_clover, &microseconds, GPU, 32, DOUBLE, 1, 0, UNFORCED},
    {"clover-single", measure_clover, &microseconds, GPU, 32, SINGLE, 1, 0, UNFORCED},
    {"clover-half", measure_clover, &microseconds, GPU, 32, HALF, 1, 0, UNFORCED},
    {"clover-half-12", measure_clover, &microseconds, GPU, 32, HALF, 12, 0, UNFORCED},
    {"clover-single-halo", measure_clover, &microseconds, GPU, 32, SINGLE, 1, 0, DIRECT},
    {"clover-half-halo", measure_clover, &microseconds, GPU, 32, HALF, 1, 0, DIRECT},
    {"clover-single-staged", measure_clover, &microseconds, GPU, 32, SINGLE, 1, 0, STAGED},
    {"clover-half-staged", measure_clover, &microseconds, GPU, 32, HALF, 1, 0, STAGED},
    {"block-axpy", measure_block_axpy, &microseconds, GPU, 32, DOUBLE, 8, 0, UNFORCED},
    {"block-dot", measure_block_dot, &microseconds, GPU, 32, DOUBLE, 8, 0, UNFORCED},
    {"solve-1", measure_solve, &seconds, GPU, 32, AUTO, 1, 0, UNFORCED},
    {"solve-12", measure_solve, &seconds, GPU, 32, AUTO, 12, 0, UNFORCED},
    {"solve-small", measure_solve, &seconds, GPU, 16, AUTO, 1, 0, UNFORCED},
    {"clover-cg", measure_cg_iteration, &milliseconds, GPU, 32, HALF, 1, 400, UNFORCED},
    {"cpu-hop-single", measure_hop, &per_triad, CPU, 24, SINGLE, 1, 0, UNFORCED},
    {"cpu-hop-double", measure_hop, &per_triad, CPU, 24, DOUBLE, 1, 0, UNFORCED},
    {"cpu-hop-single-12", measure_hop, &per_triad, CPU, 24, SINGLE, 12, 0, UNFORCED},
    {"cpu-clover-cg", measure_cg_iteration, &per_triad, CPU, 16, SINGLE, 1, 200, UNFORCED},
    {0},
};
