#include "support/propagators.h"

static const int odd_origin[4] = {1, 3, 0, 1};

static void check_action(trefoil_operator_options action)
{
    static const int origins[][4] = {{1, 0, 1, 0}, {1, 1, 0, 1}};
    trefoil_solver_options options = default_solver;
    options.tolerance = 1e-6;
    action.mass = 1;
    twin_operator twin = make_smooth_twin(tiny_lattice, action);
    solve_propagator(&twin, origins[action.action % 2], options);
}

static void columns_solve_the_unit_sources(void)
{
    for_each_action(check_action);
    check_action(zmobius_options(2));
}

static void domain_walls_on_the_widest_vectors(void)
{
    trefoil_solver_options options = default_solver;
    options.tolerance = 1e-2;
    twin_operator twin = make_smooth_twin(small_lattice, zmobius_options(2));
    solve_propagator(&twin, odd_origin, options);
}

static void too_few_iterations_are_a_result(void)
{
    twin_operator twin = make_clover_twin(small_lattice);
    trefoil_solver_options options = default_solver;
    options.max_iterations = 2;
    trefoil_spinor *propagator = make_spinor(twin.lattice, 12);
    trefoil_solve_result results[12];
    assert_ok(trefoil_point_propagator(twin.dirac, odd_origin, &options, propagator, results));
    for (int j = 0; j < 12; j++) assert_int_equal(results[j].outcome, TREFOIL_OUTCOME_MAX_ITERATIONS);
    assert_true_residuals(&twin, reference_point_source(twin.lattice, 12, odd_origin, 0),
                          (solution){download_spinor(propagator, twin.lattice), results});
}

static solution propagator_within(size_t memory_limit)
{
    use_limited_context(memory_limit);
    twin_operator twin = make_clover_twin(small_lattice);
    return solve_propagator(&twin, odd_origin, default_solver);
}

/* Room for the propagator, and for the solve of one column. */
static size_t least_memory(void)
{
    use_limited_context(0);
    twin_operator twin = make_clover_twin(small_lattice);
    make_spinor(twin.lattice, 12);
    assert_solves(&twin, reference_point_source(twin.lattice, 1, odd_origin, 0), default_solver);
    return memory_peak();
}

static void short_memory_changes_no_bit(void)
{
    size_t least = least_memory();
    solution unlimited = propagator_within(0);
    size_t most = memory_peak();
    assert_true(least < most);
    const size_t limits[] = {least, (least + most) / 2, most - 1};
    for (int l = 0; l < COUNT(limits); l++) {
        size_t mark = begin_variant("%zu of %zu bytes", limits[l], most);
        assert_solutions_equal(propagator_within(limits[l]), unlimited);
        assert_true(memory_peak() <= limits[l]);
        release_since(mark);
    }
}

static void no_room_for_one_column_is_an_error(void)
{
    use_limited_context(0);
    make_clover_twin(small_lattice);
    make_spinor(small_lattice, 12);
    use_limited_context(memory_peak() + 1);
    twin_operator twin = make_clover_twin(small_lattice);
    trefoil_solve_result results[12];
    assert_fails(
        trefoil_point_propagator(twin.dirac, odd_origin, NULL, make_spinor(twin.lattice, 12), results),
        TREFOIL_ERROR_MEMORY, "bytes");
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_NARROW, columns_solve_the_unit_sources),
        TEST_ON(ON_AVX512, domain_walls_on_the_widest_vectors),
        TEST(too_few_iterations_are_a_result),
        TEST_ON(ON_EACH_DEVICE, short_memory_changes_no_bit),
        TEST(no_room_for_one_column_is_an_error),
    };
    return run_on_backends(cases, COUNT(cases));
}
