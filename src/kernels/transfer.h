/* Moves between fields and arrays in natural order. Each back end has its own code for them. */
#pragma once

#include "kernels/interface.h"

/* Which sites an array holds: all in natural order, or one parity's. */
typedef struct {
    int parity;
    long long first, count;
} site_range;

/* An array is [site][part][real], and its parts go to consecutive columns of the field. */
typedef struct {
    view field;
    void *array;
    site_range range;
    int field_real_bytes, array_real_bytes; /* 4 or 8 */
    int reals, parts;
    int colour_first; /* the array's spinors are [colour][spin] */
    int to_field;
} reorder_arguments;

/* Sums each of a site's `reals` doubles over each time slice, into sums[t][real]. */
typedef struct {
    view field;
    int reals;
    double *sums;
} slice_sum_arguments;

/* Where the field's real k of a part lies in the array. */
static inline int array_position(int k, int colour_first)
{
    const int spin = k / 6, colour = k / 2 % 3;
    return colour_first ? 8 * colour + 2 * spin + k % 2 : k;
}

/* The natural index of site n of a range, and its parity. */
static inline long long range_site(const int extent[4], int range_parity, long long n, int *parity)
{
    const long long natural = range_parity == PARITY_BOTH ? n : 2 * n, row = natural / extent[0],
                    plane = row / extent[1];
    const int row_parity = (int)(row + plane + plane / extent[2]) & 1; /* extents are even */
    *parity = range_parity == PARITY_BOTH ? (int)(natural + row_parity) & 1 : range_parity;
    return range_parity == PARITY_BOTH ? natural : natural + (row_parity ^ range_parity);
}
