/* Arrays in the host orders, filled by explicit index formulas. */
#pragma once

#include "reference/gauge.h"
#include "reference/spinor.h"

typedef struct {
    void *data;
    size_t bytes;
} host_array;

static const trefoil_layout default_layout = TREFOIL_LAYOUT_DEFAULTS;

host_array pack_spinor(reference_spinor x, trefoil_parity parity, trefoil_layout layout);
host_array pack_gauge(reference_gauge gauge, trefoil_layout layout);

/* Overwrites the sites of x that have this parity. */
void unpack_spinor(host_array array, reference_spinor x, trefoil_parity parity, trefoil_layout layout);
