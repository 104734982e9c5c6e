/* Finds the fastest variant and tile for a launch by timing it on a copy of its output. No choice
 * changes a bit of any result. */
#include "backend/cuda/cuda.h"
#include "backend/cuda/sources.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VARIANTS = 16, MOST_ARGUMENT_BYTES = 1024, MOST_WARPS = 16, MOST_GRID = 65535 };

typedef struct {
    launch trial;
    int count;
    kernel_variant variants[MOST_VARIANTS];
    void *functions[MOST_VARIANTS];
    int best_variant;
    tile_shape best_tile;
    double best_seconds;
} search;

/* Each register limit is the most that leaves room for a whole number of warps on each scheduler. */
static int list_variants(kernel_variant *variants, const launch *launch)
{
    static const kernel_variant narrow[] = {{1, 128, 0}, {1, 96, 0},  {1, 80, 0},  {1, 168, 0},
                                            {2, 128, 0}, {2, 168, 0}, {3, 168, 0}, {3, 255, 0}};
    static const kernel_variant wide[] = {{1, 168, 0}, {1, 128, 0}, {1, 255, 0}, {2, 255, 0}, {2, 168, 0}};
    const bool is_wide = launch->storage == STORAGE_DOUBLE,
               grouped = kernel_descriptions[launch->kernel].grouped;
    const size_t known = is_wide ? sizeof wide / sizeof *wide : sizeof narrow / sizeof *narrow;
    int count = 0;
    for (size_t k = 0; k < known; k++) {
        const kernel_variant variant = is_wide ? wide[k] : narrow[k];
        if (variant.group > 1 && (!grouped || launch->columns % variant.group)) continue;
        variants[count++] = variant;
        variants[count] = variant;
        variants[count++].stream = 1;
    }
    return count;
}

static bool load_variants(search *search)
{
    program programs[MOST_VARIANTS];
    search->count = list_variants(search->variants, &search->trial);
    for (int k = 0; k < search->count; k++)
        programs[k] = site_program(&search->trial, search->variants[k], search->trial.domain->lattice.extent);
    return cuda_load(search->trial.domain->device, programs, search->count, search->functions);
}

static bool fits(const launch *launch, const launch_choice *choice)
{
    const tile_shape tile = choice->tile, whole = whole_shape(launch, choice->variant.group);
    const int warps = tile.cells * tile.z * tile.t * tile.groups;
    if (warps > MOST_WARPS || warps * CELL_SITES * choice->variant.registers > 1 << 16) return false;
    if ((whole.z > 1 && whole.cells % tile.cells) || whole.z % (tile.z * tile.slab) || whole.t % tile.t ||
        whole.groups % tile.groups)
        return false;
    return 2 * (whole.t / tile.t) * (whole.z / tile.z / tile.slab) <= MOST_GRID;
}

static double time_sweeps(const search *search, int variant, const launch_choice *choice, int repeats)
{
    device *device = search->trial.domain->device;
    cuda_sweep(&search->trial, search->functions[variant], choice);
    cuda_start_clock(device);
    for (int k = 0; k < repeats; k++) cuda_sweep(&search->trial, search->functions[variant], choice);
    return cuda_stop_clock(device) / repeats;
}

/* A short timing decides whether a longer one is worth while. */
static void try_choice(search *search, int variant, tile_shape tile)
{
    const launch_choice choice = {search->variants[variant], tile};
    if (!fits(&search->trial, &choice) || !report_ok(search->trial.domain->device->report)) return;
    double seconds = time_sweeps(search, variant, &choice, 1);
    if (seconds < 1.05 * search->best_seconds + 5e-6)
        seconds = time_sweeps(search, variant, &choice, (int)fmax(2, fmin(20, 2e-3 / seconds)));
    if (getenv("TREFOIL_TRACE") && atoi(getenv("TREFOIL_TRACE")) > 1)
        fprintf(stderr, "  g%d r%d s%d  c%d z%d t%d G%d slab%d %.1f\n", choice.variant.group,
                choice.variant.registers, choice.variant.stream, tile.cells, tile.z, tile.t, tile.groups,
                tile.slab, seconds * 1e6);
    if (seconds >= search->best_seconds) return;
    search->best_seconds = seconds;
    search->best_variant = variant;
    search->best_tile = tile;
}

/* The slab that is nearest to `depth` in z without exceeding it. */
static int slab_of_depth(const launch *launch, int tile_z, int depth)
{
    const int tiles = whole_shape(launch, 1).z / tile_z;
    int slab = depth / tile_z;
    while (slab > 1 && tiles % slab) slab--;
    return slab > 1 ? slab : 1;
}

static void try_variants(search *search)
{
    const tile_shape best = search->best_tile;
    for (int variant = 0; variant < search->count; variant++) {
        tile_shape tile = best;
        while (whole_shape(&search->trial, search->variants[variant].group).groups % tile.groups)
            tile.groups--;
        try_choice(search, variant, tile);
    }
}

static void try_slabs(search *search)
{
    tile_shape tile = search->best_tile;
    for (tile.slab = 1; tile.slab <= whole_shape(&search->trial, 1).z; tile.slab++)
        try_choice(search, search->best_variant, tile);
}

static void try_tiles(search *search)
{
    const int variant = search->best_variant, depth = search->best_tile.z * search->best_tile.slab;
    for (int groups = 1; groups <= 12; groups++)
        for (int cells = 1; cells <= 8; cells++)
            for (int z = 1; z <= 4; z *= 2)
                for (int t = 1; t <= 4; t *= 2)
                    if (groups * cells * z * t >= 2)
                        try_choice(
                            search, variant,
                            (tile_shape){cells, z, t, groups, slab_of_depth(&search->trial, z, depth)});
}

static launch_choice run_search(const launch *trial)
{
    search search = {.trial = *trial, .best_tile = default_choice(trial).tile, .best_seconds = INFINITY};
    if (!load_variants(&search)) return default_choice(trial);
    try_variants(&search);
    try_slabs(&search);
    try_tiles(&search);
    try_variants(&search);
    try_slabs(&search);
    if (getenv("TREFOIL_TRACE")) {
        const tile_shape tile = search.best_tile;
        fprintf(stderr, "%s cols %d: c%d z%d t%d G%d slab%d %.1f us\n",
                site_program(trial, search.variants[search.best_variant], NULL).text + 60, trial->columns,
                tile.cells, tile.z, tile.t, tile.groups, tile.slab, search.best_seconds * 1e6);
    }
    return (launch_choice){search.variants[search.best_variant], search.best_tile};
}

/* Points the trial's output at a copy, which is returned; or null if memory is short. */
static char *divert_output(const launch *launch, char *arguments)
{
    device *device = launch->domain->device;
    const cuda_state *cuda = cuda_of(device);
    const launch_output *output = &launch->output;
    char *copy = device->backend->allocate(device, output->columns * output->column_bytes);
    if (!copy) return NULL;
    for (int k = 0; k < output->columns; k++) {
        const char *column = output->field->data + k * output->field->column_bytes;
        cuda_check(
            device,
            cuda->driver.copy(copy + k * output->column_bytes, column, output->column_bytes, cuda->stream),
            "copying");
    }
    const view diverted = {copy, (long long)output->column_bytes, output->field->parity_bytes};
    memcpy(arguments + ((const char *)output->field - (const char *)launch->arguments), &diverted,
           sizeof diverted);
    return copy;
}

/* Returns false if there is no room for the copy. */
static bool tune_on_copy(const launch *original, launch_choice *choice)
{
    device *device = original->domain->device;
    _Alignas(16) char arguments[MOST_ARGUMENT_BYTES];
    memcpy(arguments, original->arguments, kernel_descriptions[original->kernel].argument_bytes);
    char *copy = original->output.field ? divert_output(original, arguments) : NULL;
    if (original->output.field && !copy) return false;
    launch trial = *original;
    trial.arguments = arguments;
    trial.mask = (column_mask){0};
    *choice = run_search(&trial);
    if (copy) device->backend->release(device, copy);
    return report_ok(device->report);
}

launch_choice cuda_tune(const launch *launch)
{
    const device *device = launch->domain->device;
    const compiler *compiler = &cuda_of(device)->compiler;
    launch_choice choice = default_choice(launch);
    char key[sizeof(program) + sizeof device->name + 160];
    snprintf(key, sizeof key, "tuning 1 %s %d.%d %s %s %d %d", kernel_source_digest, compiler->major,
             compiler->minor, device->name,
             site_program(launch, choice.variant, launch->domain->lattice.extent).text, launch->columns,
             parity_count(launch->parity));
    size_t bytes = 0;
    launch_choice *known = cache_read(&compiler->cache, key, &bytes);
    if (known && bytes == sizeof choice)
        choice = *known;
    else if (tune_on_copy(launch, &choice))
        cache_write(&compiler->cache, key, &choice, sizeof choice);
    free(known);
    return choice;
}
