/* The hop fused with all that Wilson and clover operators do at a site. With v = factor H in, and A the
 * site term, `out` is: */
#pragma once

#include "kernels/halo.h"

enum {
    WILSON_HOP,           /* v */
    WILSON_DIVIDE,        /* A^-1 v */
    WILSON_DIVIDE_ADD,    /* own + A^-1 v */
    WILSON_ADD_DIVIDE,    /* A^-1 (source + v) */
    WILSON_ADD_SITE_TERM, /* A own + v */
    WILSON_RESIDUAL       /* source - A own - v */
};

typedef struct {
    struct {
        hop_form hop;
        int mode, clover_kind;
        int sums; /* of interface.h, with `own` as the operator's input */
    } form;
    hop_fields hop;
    view out, own, source, with, clover;
    number factor, diagonal;
} wilson_arguments;

#ifdef STORAGE
#include "kernels/clover.h"
#include "kernels/products.h"

/* Each target orders the hop in its own way, in
 *     void set_hops(spinor *out, const task *task, const hop_form *form, const hop_fields *fields, real
 * factor) which sets out = factor H in for the task's columns. */
#include HOP_ORDER

INLINE void finish_wilson_column(const wilson_arguments *a, const task *task, int g, spinor *v)
{
    const int column = task->column[g];
    if (a->form.mode == WILSON_RESIDUAL) {
        spinor source = load_spinor(a->source, column, task->x, STORAGE);
        spinor_axpy_real(splat(-1), v, &source);
        *v = source;
    }
    if (a->form.mode == WILSON_DIVIDE_ADD || a->form.sums) {
        const spinor own = load_spinor(a->own, column, task->x, STORAGE);
        if (a->form.mode == WILSON_DIVIDE_ADD) spinor_axpy_real(splat(1), &own, v);
        if (a->form.sums) emit_products(task, g, a->form.sums, v, &own, a->with);
    }
    if (is_wanted(task, g)) store_spinor(a->out, column, task->x, STORAGE, v, output_use(task));
}

INLINE void wilson(const wilson_arguments *a, const task *task)
{
    const int mode = a->form.mode;
    const real diagonal = real_argument(a->diagonal);
    spinor v[GROUP];

    set_hops(v, task, &a->form.hop, &a->hop, real_argument(a->factor));

    if (mode == WILSON_ADD_DIVIDE)
        for_each_column (g, task) {
            const spinor source = load_spinor(a->source, task->column[g], task->x, STORAGE);
            spinor_axpy_real(splat(1), &source, &v[g]);
        }
    if (mode >= WILSON_ADD_SITE_TERM)
        add_site_term(v, task, a->form.clover_kind, a->clover, diagonal, a->own);
    else if (mode >= WILSON_DIVIDE)
        divide_by_site_term(v, task, a->form.clover_kind, a->clover, diagonal);
    for_each_column (g, task) finish_wilson_column(a, task, g, &v[g]);
}
#endif
