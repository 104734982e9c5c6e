/* The files of multigrid set-ups, beside samples that are built from the description of the format. */
#include "reading.h"

#include "field/host_order.h"
#include "io/setup_file.h"
#include "lattice/internal_fields.h"
#include "support/actions.h"

#include <math.h>
#include <string.h>

enum { VECTORS = 4, REALS = 24, SCALE_AT = 2 * REALS, SITE_BYTES = SCALE_AT + 4 };

static size_t even_sites(reference_lattice lattice) { return (size_t)reference_volume(lattice) / 2; }

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float sample_scale(size_t site) { return (float)(1 + site % 7) / 8; }

static blob sample_vectors(reference_lattice lattice)
{
    const blob stored = blob_zeros(VECTORS * even_sites(lattice) * SITE_BYTES);
    uint64_t state = 1;
    for (size_t site = 0; site < stored.size / SITE_BYTES; site++) {
        unsigned char *bytes = stored.data + site * SITE_BYTES;
        for (size_t k = 0; k < REALS; k++) {
            state = state * 6364136223846793005U + 1;
            put_number(bytes + 2 * k, state >> 48, 2, LITTLE);
        }
        put_number(bytes + SCALE_AT, bits_of(sample_scale(site)), 4, LITTLE);
    }
    return stored;
}

static blob format_record(const char *version, const char *dims, const char *vectors)
{
    return lime_text_record(
        "trefoil-multigrid-format",
        kept_text("<version>%s</version><dims>%s</dims><vectors>%s</vectors>", version, dims, vectors));
}

static blob checked_vectors(blob stored)
{
    return blob_join(lime_record("trefoil-multigrid-vectors", 0, stored),
                     checksum_record(scidac_checksum_of_sites(stored, SITE_BYTES)));
}

static blob sample_setup(reference_lattice lattice, blob stored)
{
    const int *extent = lattice.extent;
    const char *dims = kept_text("%d %d %d %d", extent[0], extent[1], extent[2], extent[3]);
    return blob_join(format_record("1", dims, "4"), checked_vectors(stored));
}

static void assert_column_holds(field vectors, int column, blob stored, size_t sites)
{
    const trefoil_layout layout = TREFOIL_LAYOUT_DEFAULTS;
    double *values = kept_memory(sites * REALS, sizeof *values);
    assert_true(field_transfer(field_columns(vectors, column, 1), values, &layout, TO_ARRAY));
    for (size_t i = 0; i < sites * REALS; i++) {
        const size_t site = column * sites + i / REALS;
        const double number =
            (double)get_number(stored.data + site * SITE_BYTES + 2 * (i % REALS), 2, LITTLE);
        assert_near(values[i], sample_scale(site) * (number / 32768 - 1), 1e-7);
    }
}

static void check_values(reference_lattice lattice)
{
    const blob stored = sample_vectors(lattice);
    const char *path = blob_save(sample_setup(lattice, stored));
    device *device = enter_device();
    const field vectors = setup_file_read(make_domain(device, lattice), path);
    assert_ok(device->report->status);
    keep_field(vectors);
    assert_int_equal(vectors.shape.columns, VECTORS);
    assert_column_holds(vectors, VECTORS - 1, stored, even_sites(lattice));
    assert_true(setup_file_write(vectors, path));
    const blob written = blob_load(path);
    const size_t at = blob_find(written, blob_slice(stored, 0, SITE_BYTES));
    assert_blobs_equal(blob_slice(written, at, at + stored.size), stored);
    blob_find(written, blob_text(kept_text("<suma>%08x<", scidac_checksum_of_sites(stored, SITE_BYTES).a)));
}

static void values_are_as_described_and_keep_their_bits(void)
{
    check_values(uneven_lattice);
    check_values(small_lattice);
}

static void large_fields_move_in_pieces(void) { check_values((reference_lattice){{6, 10, 12, 92}}); }

static void release_operator(void *dirac) { trefoil_operator_destroy(dirac); }

static trefoil_operator *make_dirac(trefoil_action action)
{
    const trefoil_operator_options options = action_options(action);
    trefoil_gauge *links = upload_gauge(reference_gauge_create(thin_lattice, SMOOTH_LINKS, 3));
    trefoil_operator *dirac = NULL;
    assert_ok(trefoil_operator_create(links, &options, &dirac));
    return keep(dirac, release_operator);
}

static blob saved_setup(trefoil_operator *dirac)
{
    const char *path = kept_text("%s/setup", kept_folder());
    assert_ok(trefoil_multigrid_save(dirac, path));
    return blob_load(path);
}

static void saving_makes_a_setup_that_loads(void)
{
    trefoil_operator *first = make_dirac(TREFOIL_ACTION_CLOVER), *second = make_dirac(TREFOIL_ACTION_CLOVER);
    const blob file = saved_setup(first);
    trefoil_multigrid_options made = TREFOIL_MULTIGRID_DEFAULTS, loaded = TREFOIL_MULTIGRID_DEFAULTS;
    assert_ok(trefoil_multigrid_describe(first, &made, NULL));
    loaded.null_vectors[0] = made.null_vectors[0] == 4 ? 8 : 4;
    assert_ok(trefoil_multigrid_load(second, blob_save(file), &loaded));
    int setups;
    assert_ok(trefoil_multigrid_describe(second, &loaded, &setups));
    assert_int_equal(loaded.null_vectors[0], made.null_vectors[0]);
    assert_int_equal(setups, 1);
    assert_blobs_equal(saved_setup(second), file);
}

static void assert_setup_refused(trefoil_operator *dirac, blob file, const char *words)
{
    const char *path = blob_save(file);
    const size_t used = memory_used();
    assert_fails(trefoil_multigrid_load(dirac, path, NULL), TREFOIL_ERROR_FILE, words);
    assert_non_null(strstr(trefoil_context_message(test_context()), path));
    assert_int_equal(memory_used(), used);
}

static void refuse_wrong_headers(trefoil_operator *dirac, blob stored)
{
    const char *const cases[][4] = {
        {"2", "", "", "version 2"},
        {"one", "2 6 2 4", "4", "<version>"},
        {"1", "2 2 6 4", "4", "2x2x6x4, not 2x6x2x4"},
        {"1", "2 6 2", "4", "<dims>"},
        {"1", "2 6 2 4", "0", "<vectors>"},
        {"1", "2 6 2 4", "6", "<vectors>"},
        {"1", "2 6 2 4", "2000000000", "<vectors>"},
        {"1", "2 6 2 4", "8", "8 vectors need 19968 bytes"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        assert_setup_refused(
            dirac, blob_join(format_record(cases[i][0], cases[i][1], cases[i][2]), checked_vectors(stored)),
            cases[i][3]);
}

static void refuse_damage(trefoil_operator *dirac, blob stored)
{
    const blob file = sample_setup(thin_lattice, stored);
    const size_t at = blob_find(file, blob_slice(stored, 0, SITE_BYTES));
    const size_t sizes[] = {2, 50, 150, file.size / 2, at + stored.size, file.size - 9};
    for (int i = 0; i < COUNT(sizes); i++)
        assert_setup_refused(dirac, blob_slice(file, 0, sizes[i]), "truncated");
    assert_setup_refused(dirac, blob_join(file, blob_text("more")), "damaged");
    assert_setup_refused(dirac, blob_patched(file, at + 1000, blob_number(file.data[at + 1000] ^ 1U, 1, BIG)),
                         "wrong checksum");
    assert_setup_refused(dirac, blob_replaced(file, "<sumb>", "<sumc>"), "<sumb>");
    const float scales[] = {NAN, INFINITY};
    for (int i = 0; i < COUNT(scales); i++) {
        const blob unsound = blob_patched(stored, (2 * even_sites(thin_lattice) + 3) * SITE_BYTES + SCALE_AT,
                                          blob_number(bits_of(scales[i]), 4, LITTLE));
        assert_setup_refused(dirac, sample_setup(thin_lattice, unsound),
                             "vector 2 at site (1, 3, 0, 0) is not finite");
    }
}

static void bad_files_leave_the_setup_alone(void)
{
    trefoil_operator *dirac = make_dirac(TREFOIL_ACTION_CLOVER);
    const blob before = saved_setup(dirac), stored = sample_vectors(thin_lattice);
    assert_setup_refused(dirac, blob_zeros(0), "empty");
    assert_setup_refused(dirac, blob_text("levels = 3\n"), "not a multigrid set-up");
    assert_setup_refused(dirac, ildg_file(sample_links(), 32), "not a multigrid set-up");
    refuse_wrong_headers(dirac, stored);
    refuse_damage(dirac, stored);
    assert_blobs_equal(saved_setup(dirac), before);
    assert_unreadable(before, "without links");
}

static void wrong_arguments_are_refused(void)
{
    trefoil_operator *dirac = make_dirac(TREFOIL_ACTION_CLOVER),
                     *staggered = make_dirac(TREFOIL_ACTION_STAGGERED);
    const char *path = kept_text("%s/missing/setup", kept_folder());
    assert_refused(trefoil_multigrid_save(dirac, NULL));
    assert_refused(trefoil_multigrid_load(dirac, NULL, NULL));
    assert_refused(trefoil_multigrid_save(staggered, path));
    assert_refused(trefoil_multigrid_load(staggered, path, NULL));
    assert_fails(trefoil_multigrid_save(dirac, path), TREFOIL_ERROR_FILE, path);
    assert_fails(trefoil_multigrid_load(dirac, path, NULL), TREFOIL_ERROR_FILE, "cannot open");
}

int main(void)
{
    const test_case cases[] = {
        TEST(values_are_as_described_and_keep_their_bits),
        TEST_ON(ON_EACH_DEVICE, large_fields_move_in_pieces),
        TEST_ON(ON_EACH_DEVICE, saving_makes_a_setup_that_loads),
        TEST_ON(ON_EACH_DEVICE, bad_files_leave_the_setup_alone),
        TEST_ON(ON_EACH_DEVICE, wrong_arguments_are_refused),
    };
    return run_on_backends(cases, COUNT(cases));
}
