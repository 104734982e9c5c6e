/* A GPU thread goes direction by direction, and keeps each link in registers for all its columns. */
#pragma once

INLINE void add_one_hop(spinor *sum, const task *task, const hop_form *form, const hop_fields *fields, int mu,
                        int step, real factor)
{
    const int sign = form->adjoint ? step : -step;
    const hop_link link = load_hop_link(form, fields, task->x, mu, step);
    for_each_column (g, task) {
        spinor psi;
        const place at = spinor_place(fields->in, task->column[g], neighbour(task->x, mu, step), STORAGE);
        const real weight = factor * link.weight * load_raw((real *)&psi, at, 0, SPINOR_REALS, USE_AGAIN);
        unrolled_for (int s = 0; s < 2; s++) {
            const colour_vector h = project_row(&psi.s[s], &psi.s[gamma_column(mu, s)], mu, s, sign);
            add_transported_row(&sum[g].s[s], &sum[g].s[gamma_column(mu, s)], &link.u, step < 0, &h, mu, s,
                                sign, weight);
        }
    }
}

INLINE void set_hops(spinor *out, const task *task, const hop_form *form, const hop_fields *fields,
                     real factor)
{
    for_each_column (g, task) out[g] = zero_spinor();
    unrolled_for (int hop = 0; hop < HOPS; hop++)
        add_one_hop(out, task, form, fields, hop / 2, hop_step(hop), factor);
}
