#include "measure/source.h"

#include "field/blas.h"
#include "field/host_order.h"

bool require_site(const domain *domain, const int site[4], const char *name)
{
    for (int mu = 0; mu < 4; mu++)
        if (site[mu] < 0 || site[mu] >= domain->lattice.global[mu])
            return report_failure(domain->device->report, TREFOIL_ERROR_ARGUMENT,
                                  "the %s has %c = %d, outside the lattice's 0 to %d", name,
                                  direction_name(mu), site[mu], domain->lattice.global[mu] - 1);
    return true;
}

static void set_unit_entry(field column, const int site[4], int index)
{
    const lattice *lattice = &column.domain->lattice;
    field_zero(column, ALL_COLUMNS);
    int local[4];
    for (int mu = 0; mu < 4; mu++) {
        local[mu] = site[mu] - lattice->origin[mu];
        if (local[mu] < 0 || local[mu] >= lattice->extent[mu]) return;
    }
    if (column.shape.parity != PARITY_BOTH && column.shape.parity != site_parity(site)) return;
    double values[SPINOR_REALS] = {0};
    values[(size_t)2 * index] = 1;
    const site_range range = {
        .parity = PARITY_BOTH, .first = natural_index(lattice->extent, local), .count = 1};
    field_transfer_sites(column, range, values, &(trefoil_layout)TREFOIL_LAYOUT_DEFAULTS, TO_FIELD);
}

bool set_point_source(field source, const int site[4], int first_index)
{
    field single = {0};
    if (source.shape.storage == STORAGE_HALF)
        single =
            field_create(source.domain, spinor_shape(STORAGE_SINGLE, source.shape.parity, 1), "a source");
    for (int k = 0; k < source.shape.columns; k++) {
        const field column = field_columns(source, k, 1);
        set_unit_entry(single.owns ? single : column, site, first_index + k);
        if (single.owns) field_copy(column, single, ALL_COLUMNS);
    }
    field_release(&single);
    return report_ok(field_report(source));
}
