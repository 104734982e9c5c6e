/* The launches that Wilson and clover operators are made of. */
#pragma once

#include "gauge/packed_links.h"
#include "linop/linop.h"

/* All that the kernels need in one precision. */
typedef struct {
    packed_links links;
    field clover; /* zeroed without a clover term */
    double diagonal;
    const double *phases;
    field inverse; /* of the site term; zeroed unless it is stored */
} wilson_stencil;

/* One launch of kernels/wilson.h over the sites of `out`. */
typedef struct {
    int mode;
    double factor;
    field out, in, own, source;
} wilson_pass;

void wilson_hop(const wilson_stencil *stencil, const wilson_pass *pass, const application *how);

/* out = A in, or A^-1 in. */
void wilson_site_term(const wilson_stencil *stencil, bool inverse, field out, field in, column_mask mask);

/* Applies D, or one of its even-odd forms, which need a `between` like `in` for the other parity. */
void wilson_apply(const wilson_stencil *stencil, trefoil_even_odd form, field out, field in, field between,
                  const application *how);
