#include "measure/sink.h"

#include "base/memory.h"
#include "measure/waves.h"

#include <stdlib.h>

/* Enough columns to share the links well, and few enough to need little memory. */
enum { SMEARED_TOGETHER = 4 };

static void smear_batch(field quarks, field spare, const gaussian *smearing)
{
    const double factor = -smearing->width * smearing->width / (4 * smearing->steps);
    const field turns[2] = {quarks, spare};
    for (int step = 0; step < smearing->steps && report_ok(field_report(quarks)); step++)
        run_laplacian(&smearing->laplacian,
                      &(laplacian_pass){turns[!(step % 2)], turns[step % 2], factor, .diagonal = 1});
    if (smearing->steps % 2) field_copy(quarks, spare, ALL_COLUMNS);
}

void smear_quarks(field quarks, const gaussian *smearing)
{
    const int columns = quarks.shape.columns;
    if (!smearing->steps || !columns) return;
    field_shape shape = quarks.shape;
    for (shape.columns = SMEARED_TOGETHER; columns % shape.columns;) shape.columns--;
    field spare = field_create(quarks.domain, shape, "smearing");
    for (int first = 0; first < columns; first += shape.columns)
        smear_batch(field_columns(quarks, first, shape.columns), spare, smearing);
    field_release(&spare);
}

static void fill_slices(field quarks, const double *values, size_t count)
{
    device *device = field_device(quarks);
    scalar *uploaded = device_copy_of(device, values, count * sizeof *values, "a wall sink");
    const fill_slices_arguments arguments = {
        {spins_of(quarks.shape)}, quarks.view, uploaded, quarks.domain->lattice.global[3]};
    launch launch = launch_over_any_spins(quarks, KERNEL_fill_slices, &arguments);
    launch.cost.column_bytes = (double)site_bytes(quarks.shape);
    device_launch(&launch);
    device_release(device, uploaded);
}

void project_on_wall(field quarks, const int momentum[3])
{
    static const int origin[3] = {0};
    const lattice *lattice = &quarks.domain->lattice;
    const field flat = field_flattened(quarks);
    const size_t count = (size_t)flat.shape.columns * lattice->global[3] * flat.shape.reals;
    double *means = count ? host_allocate(field_report(quarks), count, sizeof *means, "a wall sink") : NULL;
    if (!means) return;
    add_slice_sums(means, flat, (const int(*)[3])momentum, 1, origin);
    if (comm_sum(field_device(quarks)->comm, means, count)) {
        for (size_t k = 0; k < count; k++) means[k] /= (double)lattice->global_sites / lattice->global[3];
        fill_slices(flat, means, count);
        multiply_by_wave(flat, (plane_wave){momentum, origin, 1});
    }
    free(means);
}
