/* How the CPU back end calls the kernels that were compiled for one instruction set and storage. */
#pragma once

#include "lattice/lanes.h"

/* The most columns in one call of a grouped kernel. */
enum { CPU_GROUP = 12 };

typedef struct {
    const lattice *lattice;
    const lane_map *map;
    int parity, region, first_slot, end_slot;
    int count; /* of columns */
    const int *columns;
    bool stream;   /* outputs will be out of cache before they are read */
    int sum_count; /* sums[column * sum_count + k] get the job's sums */
    double *sums;
} cpu_job;

typedef void cpu_kernel(const void *arguments, const cpu_job *job);

/* Tables by kernel_id, named by the bytes of a vector and the storage. */
extern cpu_kernel *const cpu_kernels_16_0[], *const cpu_kernels_16_1[], *const cpu_kernels_16_2[];
extern cpu_kernel *const cpu_kernels_32_0[], *const cpu_kernels_32_1[], *const cpu_kernels_32_2[];
extern cpu_kernel *const cpu_kernels_64_0[], *const cpu_kernels_64_1[], *const cpu_kernels_64_2[];
