#include "gauge/packed_links.h"

#include <math.h>
#include <string.h>

static const int format_reals[LINK_FORMATS] = {8, 12, LINK_REALS};

/* Lossless means that the rebuilt reals are off by at most ten roundings in the root mean square, and
 * nowhere by more than the limit. */
static const struct {
    double rounding, limit;
} precisions[STORAGE_COUNT] = {{0x1p-53, 1e-11}, {0x1p-24, 1e-3}, {0x1p-15, 5e-2}};

static field_shape format_shape(int storage, int reals)
{
    return (field_shape){storage, PARITY_BOTH, 4, reals, reals == LINK_REALS};
}

/* Writes `packed`, unless it is the links themselves, and returns whether that was lossless. */
static bool fill(field packed, const gauge *gauge, int storage, int reals)
{
    const pack_links_arguments arguments = {{0},   gauge->links.view,        packed.view, storage,
                                            reals, precisions[storage].limit};
    launch launch = launch_over(gauge->links, KERNEL_pack_links, &arguments);
    launch.sums = 2;
    launch.cost.column_bytes = (double)(site_bytes(gauge->links.shape) + site_bytes(packed.shape));
    device_launch(&launch);
    double sums[4][2], squares = 0, outliers = 0;
    if (!device_read_sums(field_device(packed), &sums[0][0], 8)) return false;
    for (int mu = 0; mu < 4; mu++) {
        squares += sums[mu][0];
        outliers += sums[mu][1];
    }
    const double count = 4.0 * LINK_REALS * (double)gauge_lattice(gauge)->global_sites;
    return outliers == 0 && sqrt(squares / count) <= 10 * precisions[storage].rounding;
}

static void make_copy(link_copies *copies, const gauge *gauge, int storage, int format)
{
    const int reals = format_reals[format];
    const bool in_place = storage == STORAGE_DOUBLE && reals >= 12;
    field *copy = &copies->copies[storage][format];
    *copy = in_place ? field_columns(gauge->links, 0, 4)
                     : field_create(gauge->links.domain, format_shape(storage, reals), "a copy of the links");
    if (in_place && reals == LINK_REALS) return;
    const bool lossless = fill(*copy, gauge, storage, reals) || reals == LINK_REALS;
    const bool ok = report_ok(gauge_report(gauge));
    if (!lossless || !ok) field_release(copy);
    copies->lossy[storage][format] = !lossless && ok;
}

packed_links find_packed_links(link_copies *copies, const gauge *gauge, int storage, int fewest)
{
    for (int format = 0; format < LINK_FORMATS; format++) {
        const field *copy = &copies->copies[storage][format];
        const int reals = format_reals[format];
        if (reals < fewest || copies->lossy[storage][format]) continue;
        if (!copy->domain) make_copy(copies, gauge, storage, format);
        if (copy->domain) return (packed_links){copy->view, reals, site_bytes(format_shape(storage, reals))};
    }
    return (packed_links){0};
}

void link_copies_release(link_copies *copies)
{
    for (int storage = 0; storage < STORAGE_COUNT; storage++)
        for (int format = 0; format < LINK_FORMATS; format++) field_release(&copies->copies[storage][format]);
    memset(copies->lossy, 0, sizeof copies->lossy);
}
