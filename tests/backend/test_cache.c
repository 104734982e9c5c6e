/* Whatever state the cache is in, it only costs time. */

#include "cache_folder.h"

#include <math.h>
#include <stdio.h>
#include <sys/stat.h>

/* Needs few kernels, and may run on any thread. NaN after a failure. */
static double random_norm2(trefoil_context_options options)
{
    static const int dims[4] = {4, 4, 4, 4};
    trefoil_context *context = NULL;
    trefoil_spinor *spinor = NULL;
    double norm2 = NAN;
    if (trefoil_context_create(&options, &context) || trefoil_spinor_create(context, dims, NULL, &spinor) ||
        trefoil_spinor_randomize(spinor, 1) || trefoil_spinor_norm2(spinor, &norm2)) {
        (void)fprintf(stderr, "%s\n", trefoil_context_message(context));
        norm2 = NAN;
    }
    trefoil_spinor_destroy(spinor);
    trefoil_context_destroy(context);
    return norm2;
}

static void assert_works(trefoil_context_options options)
{
    assert_near(random_norm2(options), random_norm2(backend_options()), 0);
}

static const char *spare_path;

/* Each file takes the place of the next, so that all are sound but none is what its name says. */
static void pass_on(const char *path)
{
    const char *previous = kept_text("%s.previous", spare_path);
    if (rename(spare_path, previous)) write_foreign_text(previous);
    assert_int_equal(rename(path, spare_path), 0);
    assert_int_equal(rename(previous, path), 0);
}

static void a_damaged_cache(void)
{
    void (*const damages[])(const char *path) = {truncate_file, flip_a_bit, write_foreign_text, pass_on};
    spare_path = kept_text("%s/spare", kept_folder());
    trefoil_context_options options = with_empty_cache();
    assert_works(options);
    for (int d = 0; d < COUNT(damages); d++) {
        size_t mark = begin_variant("damage %d", d);
        for_each_cache_file(options.cache, damages[d]);
        assert_works(options);
        release_since(mark);
    }
}

static void make_read_only(const char *path) { assert_int_equal(chmod(path, S_IRUSR), 0); }

static void a_read_only_cache(void)
{
    trefoil_context_options options = with_empty_cache();
    assert_works(options);
    for_each_cache_file(options.cache, make_read_only);
    assert_int_equal(chmod(options.cache, S_IRUSR | S_IXUSR), 0);
    assert_works(options);
}

/* A file in the folder's way stops even the superuser, whom permissions do not. */
static void a_cache_that_cannot_be_made(void)
{
    trefoil_context_options options = with_empty_cache();
    const char *obstacle = kept_text("%s/file", options.cache);
    write_foreign_text(obstacle);
    options.cache = kept_text("%s/cache", obstacle);
    assert_works(options);
}

static void two_writers_at_once(void)
{
    trefoil_context_options options = with_empty_cache();
    options.cache = kept_text("%s/not/yet/made", options.cache);
    double results[2];
#pragma omp parallel for num_threads(2)
    for (int writer = 0; writer < 2; writer++) results[writer] = random_norm2(options);
    assert_near(results[0], results[1], 0);
    assert_near(results[0], random_norm2(backend_options()), 0);
    for_each_cache_file(options.cache, make_read_only);
    assert_works(options);
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_GPU, a_damaged_cache),
        TEST_ON(ON_GPU, a_read_only_cache),
        TEST_ON(ON_GPU, a_cache_that_cannot_be_made),
        TEST_ON(ON_GPU, two_writers_at_once),
    };
    return run_on_backends(cases, COUNT(cases));
}
