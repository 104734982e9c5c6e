#include "support/solves.h"

#include <malloc.h>

static const reference_lattice tiny_lattice = {{2, 2, 2, 4}};

static size_t host_memory_used(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void run_cycles(int count)
{
    for (int cycle = 0; cycle < count; cycle++) {
        size_t mark = keep_mark();
        trefoil_solver_options options = default_solver;
        options.solver = TREFOIL_SOLVER_CG + cycle % 4;
        options.tolerance = 1e-4;
        twin_operator twin = make_clover_twin(tiny_lattice);
        assert_solves(&twin, reference_spinor_random(twin.lattice, 1, cycle), options);
        release_since(mark);
    }
}

static void memory_is_flat_over_200_cycles(void)
{
    run_cycles(20);
    size_t device = memory_used();
    size_t peak = memory_peak();
    size_t host = host_memory_used();
    run_cycles(180);
    assert_int_equal(memory_used(), device);
    assert_int_equal(memory_peak(), peak);
    assert_in_range(host_memory_used(), 0, host + 180 * 1024);
}

static void memory_is_counted_and_given_back(void)
{
    use_limited_context(0);
    size_t bytes = reference_volume(tuned_lattice) * sizeof(reference_quark[5]);
    size_t before = memory_used();
    size_t mark = keep_mark();
    make_view(make_spinor(tuned_lattice, 5), 1, 3);
    assert_in_range(memory_used() - before, bytes, bytes + bytes / 4);
    release_since(mark);
    assert_in_range(memory_used(), 0, before + bytes / 4);
    assert_true(memory_peak() >= bytes);
    assert_ok(trefoil_context_memory(test_context(), NULL, NULL));
}

static void assert_no_room(reference_lattice lattice, int columns)
{
    trefoil_spinor_options options = TREFOIL_SPINOR_DEFAULTS;
    options.columns = columns;
    trefoil_spinor *spinor = NULL;
    size_t bytes = sizeof(reference_quark) * reference_volume(lattice) * columns;
    assert_fails(trefoil_spinor_create(test_context(), lattice.extent, &options, &spinor),
                 TREFOIL_ERROR_MEMORY, kept_text("%zu bytes", bytes));
    assert_null(spinor);
    twin_operator twin = make_clover_twin(tiny_lattice);
    assert_solves(&twin, reference_spinor_random(twin.lattice, 1, 1), default_solver);
}

static void a_field_beyond_the_limit_names_its_size(void)
{
    use_limited_context(8 << 20);
    assert_no_room(tuned_lattice, 100);
}

static void a_field_beyond_any_machine_names_its_size(void)
{
    assert_no_room((reference_lattice){{128, 128, 128, 128}}, TREFOIL_MAX_COLUMNS);
}

static trefoil_status build_and_solve(reference_gauge links, trefoil_solve_result *result)
{
    trefoil_operator_options action = action_options(TREFOIL_ACTION_CLOVER);
    const int *dims = links.lattice.extent;
    trefoil_gauge *gauge = NULL;
    trefoil_operator *dirac = NULL;
    trefoil_spinor *b = NULL;
    trefoil_spinor *x = NULL;
    trefoil_status status = trefoil_gauge_create(test_context(), dims, &gauge);
    if (!status) status = trefoil_gauge_import(gauge, links.links, NULL);
    if (!status) status = trefoil_operator_create(gauge, &action, &dirac);
    if (!status) status = trefoil_spinor_create(test_context(), dims, NULL, &b);
    if (!status) status = trefoil_spinor_create(test_context(), dims, NULL, &x);
    if (!status) status = trefoil_spinor_randomize(b, 1);
    if (!status) status = trefoil_solve(dirac, x, b, NULL, result);
    if (status) assert_fails(status, TREFOIL_ERROR_MEMORY, "bytes");
    trefoil_spinor_destroy(x);
    trefoil_spinor_destroy(b);
    trefoil_operator_destroy(dirac);
    trefoil_gauge_destroy(gauge);
    return status;
}

static void each_allocation_may_fail(void)
{
    enum { STEPS = 40 };
    reference_gauge links = reference_gauge_create(small_lattice, SMOOTH_LINKS, 1);
    trefoil_solve_result expected = {0};
    use_limited_context(0);
    assert_ok(build_and_solve(links, &expected));
    size_t peak = memory_peak();
    size_t left_over = memory_used();
    for (int step = 1; step <= STEPS; step++) {
        size_t mark = begin_variant("%d in %d of the memory", step, STEPS);
        trefoil_solve_result result = {0};
        use_limited_context(peak * step / STEPS);
        if (build_and_solve(links, &result) == TREFOIL_OK)
            assert_near(result.true_residual, expected.true_residual, 0);
        else
            assert_true(step < STEPS);
        assert_true(memory_used() <= left_over && memory_peak() <= peak * step / STEPS);
        release_since(mark);
    }
}

/* Ballast leaves the solve ever more room. What it derives before it fails must not be half made. */
static void an_operator_recovers_from_short_memory(void)
{
    enum { BALLAST_COLUMNS = 96 };
    use_limited_context(BALLAST_COLUMNS * sizeof(reference_quark) * reference_volume(small_lattice));
    reference_spinor b = reference_spinor_random(small_lattice, 1, 1);
    twin_operator twin = make_clover_twin(small_lattice);
    trefoil_spinor *source = upload_spinor(b);
    trefoil_spinor *x = make_spinor(twin.lattice, 1);
    trefoil_spinor *ballast[BALLAST_COLUMNS];
    int held = 0;
    while (held < BALLAST_COLUMNS &&
           trefoil_spinor_create(test_context(), twin.lattice.extent, NULL, &ballast[held]) == TREFOIL_OK)
        held++;

    trefoil_solve_result result;
    trefoil_status status = trefoil_solve(twin.dirac, x, source, NULL, &result);
    assert_fails(status, TREFOIL_ERROR_MEMORY, "bytes");
    while (held > 0) {
        trefoil_spinor_destroy(ballast[--held]);
        if (status == TREFOIL_ERROR_MEMORY) status = trefoil_solve(twin.dirac, x, source, NULL, &result);
    }
    assert_ok(status);
    solution found = {download_spinor(x, twin.lattice), &result};
    assert_true_residuals(&twin, b, found);
    assert_converged(found, default_solver.tolerance);
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_EACH_DEVICE, memory_is_flat_over_200_cycles),
        TEST(memory_is_counted_and_given_back),
        TEST_ON(ON_EACH_DEVICE, a_field_beyond_the_limit_names_its_size),
        TEST_ON(ON_EACH_DEVICE, a_field_beyond_any_machine_names_its_size),
        TEST_ON(ON_EACH_DEVICE, each_allocation_may_fail),
        TEST_ON(ON_EACH_DEVICE, an_operator_recovers_from_short_memory),
    };
    return run_on_backends(cases, COUNT(cases));
}
