/* out = A in, or A^-1 in, which may be done in place. */
#pragma once

#include "kernels/interface.h"

typedef struct {
    struct {
        int clover_kind, inverse;
    } form;
    view out, in, clover;
    number diagonal;
} site_term_arguments;

#ifdef STORAGE
#include "kernels/clover.h"

INLINE void site_term(const site_term_arguments *a, const task *task)
{
    spinor psi[GROUP];
    if (a->form.inverse) {
        for_each_column (g, task) psi[g] = load_spinor(a->in, task->column[g], task->x, STORAGE);
        divide_by_site_term(psi, task, a->form.clover_kind, a->clover, real_argument(a->diagonal));
    } else {
        for_each_column (g, task) psi[g] = zero_spinor();
        add_site_term(psi, task, a->form.clover_kind, a->clover, real_argument(a->diagonal), a->in);
    }
    for_each_column (g, task)
        if (is_wanted(task, g)) store_spinor(a->out, task->column[g], task->x, STORAGE, &psi[g], USE_AGAIN);
}
#endif
