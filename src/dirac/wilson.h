/* The Wilson and clover operators, D = A - H / 2. */
#pragma once

#include "gauge/packed_links.h"
#include "linop/linop.h"

typedef struct {
    linop op;
    gauge *gauge;
    trefoil_operator_options options;
    uint64_t version; /* of the links that what follows was made from */
    link_copies links;
    field clover[STORAGE_COUNT];
    field inverse; /* of the site term, in half precision */
    double singular_sites;
} wilson_operator;

/* Borrows the gauge field. Null after a failure. */
wilson_operator *wilson_create(gauge *gauge, const trefoil_operator_options *options);

/* How many reals of each link a batch reads in this storage; 0 after a failure. */
int wilson_link_reals(wilson_operator *self, int storage, int columns);
