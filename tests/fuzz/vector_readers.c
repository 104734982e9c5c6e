/* Multigrid set-ups, and files of spinors. */
#include "readers.h"
#include "refusal.h"
#include "support/multigrids.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *input_path;
static twin_operator twin;

static blob with_tag(blob file, const char *tag, const char *value)
{
    const unsigned char *start = memmem(file.data, file.size, tag, strlen(tag));
    if (!start || (size_t)(start - file.data) + strlen(tag) + strlen(value) > file.size) return file;
    return blob_patched(file, (size_t)(start - file.data) + strlen(tag), blob_text(value));
}

/* A file that is refused for its checksum comes again with the one that the message asks for. */
static bool read_with_mended_checksum(blob file, bool (*load)(void))
{
    blob_write(file, input_path);
    if (load()) return true;
    const char *sums = strstr(trefoil_context_message(test_context()), "contents give ");
    char a[9], b[9];
    if (!sums) return false;
    assert_int_equal(sscanf(sums, "contents give %8s %8s", a, b), 2);
    blob_write(with_tag(with_tag(file, "<suma>", a), "<sumb>", b), input_path);
    return load();
}

static seed_list prepare_setups(void)
{
    input_path = kept_text("%s/setup", kept_folder());
    twin = make_compressed_twin((reference_lattice){{2, 2, 2, 2}});
    seed_list seeds = {0};
    trefoil_multigrid_options options = small_multigrid(2);
    for (; options.null_vectors[0] <= 8; options.null_vectors[0] += 4) {
        set_up(&twin, options);
        assert_ok(trefoil_multigrid_save(twin.dirac, input_path));
        seeds.files[seeds.count++] = blob_load(input_path);
    }
    return seeds;
}

/* Whatever the vectors are, a solve with them must tell the truth. */
static bool load_setup(void)
{
    const trefoil_multigrid_options choices = small_multigrid(2);
    if (!is_taken(trefoil_multigrid_load(twin.dirac, input_path, &choices), input_path)) return false;
    assert_solves(&twin, reference_spinor_random(twin.lattice, 1, 1),
                  multigrid_solver(TREFOIL_PRECISION_AUTO, 1e-2));
    return true;
}

static bool read_setup(blob file) { return read_with_mended_checksum(file, load_setup); }

static void add_spinor_seed(seed_list *seeds, reference_shape shape, int columns, trefoil_precision precision,
                            trefoil_parity parity)
{
    trefoil_spinor *spinor =
        make_shaped_spinor((reference_lattice){{2, 2, 2, 2}}, shape, columns, precision, parity);
    assert_ok(trefoil_spinor_randomize(spinor, 1));
    assert_ok(trefoil_spinor_save(spinor, input_path, "{\"mass\": 0.1}"));
    seeds->files[seeds->count++] = blob_load(input_path);
}

static seed_list prepare_spinors(void)
{
    input_path = kept_text("%s/spinors", kept_folder());
    const reference_shape layered = {.spins = 1, .layers = 2};
    seed_list seeds = {0};
    add_spinor_seed(&seeds, wilson_shape, 1, TREFOIL_PRECISION_DOUBLE, TREFOIL_PARITY_ODD);
    add_spinor_seed(&seeds, layered, 2, TREFOIL_PRECISION_SINGLE, TREFOIL_PARITY_BOTH);
    add_spinor_seed(&seeds, wilson_shape, 2, TREFOIL_PRECISION_HALF, TREFOIL_PARITY_EVEN);
    add_spinor_seed(&seeds, wilson_shape, 0, TREFOIL_PRECISION_DOUBLE, TREFOIL_PARITY_BOTH);
    return seeds;
}

static bool load_spinors(void)
{
    trefoil_spinor *spinor = NULL;
    char *metadata = NULL;
    const bool taken =
        is_taken(trefoil_spinor_load(test_context(), input_path, NULL, &spinor, &metadata), input_path);
    assert_int_equal(spinor != NULL, taken);
    assert_int_equal(metadata != NULL, taken);
    if (metadata) {
        assert_true(strlen(metadata) <= TREFOIL_MAX_METADATA);
        double *norms2 = kept_memory((size_t)describe_spinor(spinor).columns, sizeof *norms2);
        assert_ok(trefoil_spinor_norm2(spinor, norms2));
    }
    free(metadata);
    trefoil_spinor_destroy(spinor);
    return taken;
}

static bool read_spinors(blob file) { return read_with_mended_checksum(file, load_spinors); }

const file_reader setup_reader = {"setup", prepare_setups, read_setup};
const file_reader spinor_reader = {"spinors", prepare_spinors, read_spinors};
