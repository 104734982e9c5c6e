/* Gauge files. Further seeds are of the kinds that the library reads but does not write. */
#include "io/samples.h"
#include "readers.h"
#include "refusal.h"
#include "support/fields.h"

#include <math.h>
#include <string.h>

static const reference_lattice least = {{2, 2, 2, 2}}, longer = {{4, 2, 2, 2}};
static const char *input_path;

static void add_seed(seed_list *seeds, reference_lattice lattice, trefoil_format format, int bits)
{
    trefoil_gauge *gauge = make_gauge(lattice);
    const trefoil_write_options options = {sizeof options, format, bits};
    assert_ok(trefoil_gauge_randomize(gauge, 1));
    assert_ok(trefoil_gauge_write(gauge, input_path, &options));
    seeds->files[seeds->count++] = blob_load(input_path);
}

static seed_list prepare(trefoil_format format, int first_bits, int second_bits)
{
    input_path = kept_text("%s/links", kept_folder());
    seed_list seeds = {0};
    add_seed(&seeds, least, format, first_bits);
    add_seed(&seeds, longer, format, second_bits);
    return seeds;
}

static void assert_sound(const trefoil_gauge *gauge, blob file)
{
    reference_lattice lattice;
    assert_ok(trefoil_gauge_dims(gauge, lattice.extent));
    assert_true(reference_volume(lattice) * sizeof(float[4][2][3][2]) < file.size);
    assert_non_null(trefoil_gauge_file_info(gauge));
    const double *reals = (const double *)download_gauge(gauge).links;
    for (size_t i = 0; i < (size_t)reference_volume(lattice) * 4 * 18; i++) assert_true(isfinite(reals[i]));
}

/* Extents that do not suit the file are the caller's fault. */
static bool read_with(blob file, trefoil_read_options options)
{
    trefoil_gauge *gauge = NULL;
    const trefoil_status status = trefoil_gauge_read(test_context(), input_path, &options, &gauge);
    const bool taken = !(options.dims[0] && status == TREFOIL_ERROR_ARGUMENT) && is_taken(status, input_path);
    assert_int_equal(gauge != NULL, taken);
    if (taken) assert_sound(gauge, file);
    trefoil_gauge_destroy(gauge);
    return taken;
}

static bool read_links(blob file)
{
    blob_write(file, input_path);
    trefoil_read_options options = TREFOIL_READ_DEFAULTS;
    if (read_with(file, options)) return true;
    options.ignore_checks = true;
    if (read_with(file, options)) return true;
    memcpy(options.dims, least.extent, sizeof options.dims);
    return read_with(file, options);
}

static reference_gauge links_on(reference_lattice lattice)
{
    return reference_gauge_create(lattice, ROUGH_LINKS, 1);
}

static seed_list with_seed(seed_list seeds, blob file)
{
    seeds.files[seeds.count++] = file;
    return seeds;
}

static seed_list prepare_ildg(void)
{
    seed_list seeds = prepare(TREFOIL_FORMAT_ILDG, 64, 32);
    seeds = with_seed(seeds, blob_join(seeds.files[0], lime_text_record("xlf-info", "plaquette = 0.0125\n")));
    seeds = with_seed(seeds, scidac_file(links_on(least), 32));
    return with_seed(seeds, lime_record("ildg-binary-data", 0, stored_links(links_on(least), 32, 3, BIG)));
}

static seed_list prepare_milc(void)
{
    return with_seed(prepare(TREFOIL_FORMAT_MILC, 32, 32), milc_file(links_on(least), BIG));
}

static seed_list prepare_nersc(void)
{
    return with_seed(prepare(TREFOIL_FORMAT_NERSC, 32, 64), nersc_file(links_on(least), 32, 2, LITTLE));
}

static seed_list prepare_openqcd(void)
{
    return with_seed(prepare(TREFOIL_FORMAT_OPENQCD, 64, 64), ddalphaamg_file(links_on(longer)));
}

const file_reader ildg_reader = {"ildg", prepare_ildg, read_links};
const file_reader milc_reader = {"milc", prepare_milc, read_links};
const file_reader nersc_reader = {"nersc", prepare_nersc, read_links};
const file_reader openqcd_reader = {"openqcd", prepare_openqcd, read_links};
