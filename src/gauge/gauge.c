#include "gauge/gauge.h"

#include "base/memory.h"
#include "field/host_order.h"

#include <stdlib.h>

static void set_links(gauge *gauge, bool random, uint64_t seed)
{
    const set_links_arguments arguments = {{random}, gauge->links.view, seed};
    launch launch = launch_over(gauge->links, KERNEL_set_links, &arguments);
    launch.cost.column_bytes = (double)site_bytes(gauge->links.shape);
    device_launch(&launch);
    gauge_changed(gauge);
}

gauge *gauge_create(device *device, const int dims[4])
{
    const field_shape shape = {STORAGE_DOUBLE, PARITY_BOTH, 4, LINK_REALS, false};
    domain *domain = domain_acquire(device, dims, shape.columns * site_bytes(shape));
    gauge *created = host_allocate(device->report, 1, sizeof *created, "a gauge field");
    if (created) {
        created->links = field_create(domain, shape, "a gauge field");
        set_links(created, false, 0);
    }
    domain_release(domain);
    if (report_ok(device->report)) return created;
    gauge_destroy(created);
    return NULL;
}

void gauge_destroy(gauge *gauge)
{
    if (gauge) field_release(&gauge->links);
    free(gauge);
}

static bool transfer_sites(const gauge *gauge, int64_t first, int64_t count, void *links,
                           transfer_direction direction)
{
    return field_transfer_sites(gauge->links, (site_range){PARITY_BOTH, first, count}, links,
                                &(trefoil_layout)TREFOIL_LAYOUT_DEFAULTS, direction);
}

bool gauge_import_sites(gauge *gauge, int64_t first, int64_t count, const double *links)
{
    gauge_changed(gauge);
    return transfer_sites(gauge, first, count, (void *)links, TO_FIELD);
}

bool gauge_export_sites(const gauge *gauge, int64_t first, int64_t count, double *links)
{
    return transfer_sites(gauge, first, count, links, TO_ARRAY);
}

void gauge_randomize(gauge *gauge, uint64_t seed) { set_links(gauge, true, seed); }
