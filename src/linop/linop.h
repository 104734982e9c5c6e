/* What solvers see of an operator D. */
#pragma once

#include "field/blas.h"

/* How to apply an operator, and what to sum on the way. */
typedef struct {
    bool adjoint;
    column_mask mask; /* the other columns of `out` may or may not be written */
    int sums;         /* 0, 2, 4 or 8 of those in kernels/interface.h */
    field with;
    solver_step step;
} application;

/* D x = b, reduced to M y = r for a correction y to x on the sites of `parity`. It serves one inner
 * precision and number of columns. */
typedef struct linear_system linear_system;
struct linear_system {
    int parity;
    bool replayable; /* `apply` does nothing but launch kernels */

    /* out = M in */
    void (*apply)(linear_system *system, field out, field in, const application *how);

    /* Sets x on the other sites so that their residual vanishes. Null if there are none. */
    void (*complete)(linear_system *system, field x, field b, column_mask mask);

    /* r = b - D x on the sites of r, in double precision. It takes two sums, of which the first is |r|^2. */
    void (*residual)(linear_system *system, field r, field x, field b, column_mask mask);

    /* Turns that residual, in place, into the right-hand side for M. Null if it is that already. */
    void (*precondition)(linear_system *system, field r, column_mask mask);

    void (*close)(linear_system *system);
};

typedef struct {
    domain *domain;
    trefoil_even_odd even_odd; /* not auto; an operator may ignore it */
    int storage, columns;
    int whole_columns; /* of the job that these are a batch of; choices go by this, so batches agree */
} system_request;

typedef struct linop linop;
struct linop {
    int lowest_storage;

    /* The fields have the same storage and columns. A part that does not exist, or does not fit their
     * parities, is a failure. */
    void (*apply)(linop *op, trefoil_part part, bool adjoint, field out, field in);

    /* Null after a failure. */
    linear_system *(*open_system)(linop *op, const system_request *request);

    void (*destroy)(linop *op);
};

/* Takes an application's sums in a pass of their own. */
void take_products(field out, field in, const application *how);

static inline int storage_of(trefoil_precision precision)
{
    return (int)precision - TREFOIL_PRECISION_DOUBLE;
}
static inline trefoil_precision precision_of(int storage)
{
    return (trefoil_precision)(storage + TREFOIL_PRECISION_DOUBLE);
}
