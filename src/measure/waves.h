/* Plane waves in space, and sums over time slices, of fields in double precision and on both parities. */
#pragma once

#include "field/field.h"

/* exp(i sign p (x - origin)) */
typedef struct {
    const int *momentum, *origin;
    int sign;
} plane_wave;

static inline bool is_at_rest(const int momentum[3]) { return !(momentum[0] | momentum[1] | momentum[2]); }

void multiply_by_wave(field field, plane_wave wave);

/* Adds this rank's part of the sum of exp(-i p (x - origin)) times the field to
 * sums[momentum][column][t][real], where t is the lattice's own time. The field has no layers. */
void add_slice_sums(double *sums, field sites, const int (*momenta)[3], int momentum_count,
                    const int origin[3]);
