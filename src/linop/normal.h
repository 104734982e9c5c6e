/* The positive operator N of another operator, as trefoil.h defines it, plus a shift for each column. */
#pragma once

#include "linop/linop.h"

typedef struct {
    linop op; /* it has no parts, and needs no destroying */
    linop *base;
    const double *shifts;
    int repeat; /* column j has the shift j / repeat */
} normal_operator;

/* Borrows both pointers. */
normal_operator normal_of(linop *base, const double *shifts, int repeat);

/* N in one precision, for a number of columns. Close it even after a failure. */
typedef struct {
    linear_system *base;
    field between; /* unless the base is positive itself */
} normal_form;

normal_form normal_form_open(linop *base, system_request request);
void normal_form_close(normal_form *form);
void normal_form_apply(const normal_form *form, field out, field in, const application *how);

/* out = N in */
void apply_normal(linop *base, field out, field in);
