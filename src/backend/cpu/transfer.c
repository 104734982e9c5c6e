/* Moves between a CPU's fields and arrays in natural order, site by site. */
#include "backend/cpu/cpu.h"

#include <string.h>

/* Where a site's first real lies; the rest follow at intervals of one vector. */
static char *site_address(const domain *domain, view field, int64_t natural, int parity, int reals,
                          int real_bytes)
{
    const size_t vector_bytes = domain->lanes.lanes * sizeof(float),
                 offset = (size_t)domain->lanes.slot[natural] * real_bytes;
    return field.data + parity * field.parity_bytes + offset / vector_bytes * vector_bytes * reals +
           offset % vector_bytes;
}

/* Words that need no conversion keep their bits, whatever those are. */
static void move_real(char *to, int to_bytes, const char *from, int from_bytes)
{
    if (to_bytes == 8)
        *(double *)to = from_bytes == 8 ? *(const double *)from : *(const float *)from;
    else if (from_bytes == 8)
        *(float *)to = (float)*(const double *)from;
    else
        memcpy(to, from, 4);
}

static void reorder_site(const domain *domain, const reorder_arguments *a, int64_t n)
{
    int parity = 0;
    const int64_t natural = range_site(domain->lattice.extent, &a->range, n, &parity);
    char *site = site_address(domain, a->field, natural, parity, a->reals, a->field_real_bytes);
    const size_t vector_bytes = domain->lanes.lanes * sizeof(float);
    for (int part = 0; part < a->parts; part++)
        for (int k = 0; k < a->reals; k++) {
            char *in_field = site + part * a->field.column_bytes + k * vector_bytes;
            char *in_array =
                (char *)a->array +
                ((n * a->parts + part) * a->reals + array_position(k, a->colour_first)) * a->array_real_bytes;
            if (a->to_field)
                move_real(in_field, a->field_real_bytes, in_array, a->array_real_bytes);
            else
                move_real(in_array, a->array_real_bytes, in_field, a->field_real_bytes);
        }
}

void cpu_reorder(const domain *domain, const reorder_arguments *arguments)
{
#pragma omp parallel for schedule(static) if (arguments->range.count > 1024)
    for (int64_t n = 0; n < arguments->range.count; n++) reorder_site(domain, arguments, n);
}

void cpu_sum_slices(const domain *domain, const slice_sum_arguments *arguments)
{
    const lattice *lattice = &domain->lattice;
    const int64_t slice_sites = lattice->sites / lattice->extent[3];
    const int reals = arguments->reals, lanes = domain->lanes.lanes / 2;
#pragma omp parallel for schedule(static)
    for (int t = 0; t < lattice->extent[3]; t++) {
        double *sums = arguments->sums + (size_t)t * reals;
        for (int k = 0; k < reals; k++) sums[k] = 0;
        for (int64_t natural = t * slice_sites; natural < (t + 1) * slice_sites; natural++) {
            int parity = 0;
            range_site(lattice->extent, &(site_range){.parity = PARITY_BOTH}, natural, &parity);
            const double *site = (const double *)site_address(domain, arguments->field, natural, parity,
                                                              reals, sizeof(double));
            for (int k = 0; k < reals; k++) sums[k] += site[(size_t)k * lanes];
        }
    }
}
