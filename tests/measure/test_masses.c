/* Propagators for several masses at once. */

#include "support/propagators.h"

static const int even_origin[4] = {1, 0, 1, 2}, odd_origin[4] = {0, 1, 1, 3};
static const double masses[] = {0.9, 0.3, 2, 0.3};

static void assert_keeps_its_mass(const twin_operator *twin)
{
    assert_matches_reference(twin, full_operator(TREFOIL_PRECISION_DOUBLE), 1);
}

/* The iterations show that the final solve for each mass had nothing to mend. */
static void check_staggered(trefoil_action action, const int origin[4], trefoil_solver_options options)
{
    twin_operator twin = make_smooth_twin(tiny_lattice, action_options(action));
    solution found = solve_propagators(&twin, masses, COUNT(masses), origin, options);
    assert_keeps_its_mass(&twin);
    for (int k = 0; k < COUNT(masses); k++) {
        twin.reference.options.mass = masses[k];
        assert_ok(trefoil_operator_set_mass(twin.dirac, masses[k]));
        solution alone = solve_propagator(&twin, origin, options);
        assert_spinors_near(reference_columns(found.x, 3 * k, 3), alone.x, 100 * options.tolerance);
        if (options.precision == TREFOIL_PRECISION_DOUBLE)
            assert_at_most(found.results[3 * k].iterations, alone.results->iterations + 3);
        assert_int_equal(found.results[3 * k].solver, options.solver ? options.solver : TREFOIL_SOLVER_CG);
    }
}

static void staggered_masses_agree_with_one_at_a_time(void)
{
    trefoil_solver_options options = default_solver;
    check_staggered(TREFOIL_ACTION_HISQ, even_origin, options);
    options.precision = TREFOIL_PRECISION_DOUBLE;
    check_staggered(TREFOIL_ACTION_ASQTAD, odd_origin, options);
    options.solver = TREFOIL_SOLVER_BICGSTAB;
    check_staggered(TREFOIL_ACTION_STAGGERED, odd_origin, options);
}

/* The shifts are the squares, which do not tell these apart. */
static void staggered_masses_may_have_either_sign(void)
{
    static const double signed_masses[] = {-0.5, 0.5, -2};
    twin_operator twin = make_smooth_twin(tiny_lattice, action_options(TREFOIL_ACTION_STAGGERED));
    solve_propagators(&twin, signed_masses, COUNT(signed_masses), odd_origin, default_solver);
}

/* Without a zero mode, the mass does not matter to the system on the source's own parity. */
static void one_light_staggered_mass_converges_from_either_parity(void)
{
    trefoil_operator_options action = action_options(TREFOIL_ACTION_HISQ);
    action.mass = 1e-7;
    twin_operator twin = make_smooth_twin(tiny_lattice, action);
    const int from_even = solve_propagator(&twin, even_origin, default_solver).results->iterations;
    assert_at_most(solve_propagator(&twin, odd_origin, default_solver).results->iterations, 1.2 * from_even);
}

static void too_few_iterations_are_reported_for_each_mass(void)
{
    static const double far_apart[] = {0.05, 100};
    twin_operator twin = make_smooth_twin(tiny_lattice, action_options(TREFOIL_ACTION_STAGGERED));
    trefoil_solver_options options = default_solver;
    options.max_iterations = 5;
    options.tolerance = 1e-3;
    trefoil_spinor *propagators = make_spinor_like(noise_for_propagators(twin.dirac, twin.lattice, 2));
    trefoil_solve_result results[2][3];
    assert_ok(trefoil_source_solve(twin.dirac, far_apart, 2, point_at(even_origin), &options, propagators,
                                   *results));
    reference_spinor x = download_spinor(propagators, twin.lattice);
    reference_spinor b = reference_shaped_point_source(twin.lattice, x.shape, 3, even_origin, 0);
    for (int k = 0; k < 2; k++) {
        twin.reference.options.mass = far_apart[k];
        assert_true_residuals(&twin, b, (solution){reference_columns(x, 3 * k, 3), results[k]});
        for (int j = 0; j < 3; j++)
            assert_int_equal(results[k][j].outcome,
                             k ? TREFOIL_OUTCOME_CONVERGED : TREFOIL_OUTCOME_MAX_ITERATIONS);
    }
}

static void check_in_turn(trefoil_operator_options action)
{
    static const double heavy[] = {2, 1};
    const reference_lattice lattice = {{2, 2, 2, 2}};
    const int origin[4] = {0, 1, 1, 1};
    trefoil_solver_options options = default_solver;
    options.tolerance = 1e-4;
    twin_operator twin = make_smooth_twin(lattice, action);
    solution found = solve_propagators(&twin, heavy, COUNT(heavy), origin, options);
    assert_keeps_its_mass(&twin);
    action.mass = heavy[1];
    twin = make_smooth_twin(lattice, action);
    solution last = solve_propagator(&twin, origin, options);
    int columns = last.x.columns;
    assert_solutions_equal((solution){reference_columns(found.x, columns, columns), found.results + columns},
                           last);
}

static void other_actions_take_their_masses_in_turn(void)
{
    check_in_turn(action_options(TREFOIL_ACTION_CLOVER));
    check_in_turn(action_options(TREFOIL_ACTION_TWISTED_DOUBLET));
    check_in_turn(zmobius_options(2));
}

static void a_singular_mass_is_an_error_that_leaves_the_operator_as_it_was(void)
{
    static const double second_singular[] = {1, -4};
    twin_operator twin = make_smooth_twin(tiny_lattice, action_options(TREFOIL_ACTION_WILSON));
    trefoil_solve_result results[24];
    assert_fails(trefoil_source_solve(twin.dirac, second_singular, 2, point_at(even_origin), NULL,
                                      make_spinor(twin.lattice, 24), results),
                 TREFOIL_ERROR_NUMERIC, "singular");
    assert_keeps_its_mass(&twin);
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_NARROW, staggered_masses_agree_with_one_at_a_time),
        TEST_ON(ON_EACH_DEVICE, staggered_masses_may_have_either_sign),
        TEST_ON(ON_EACH_DEVICE, one_light_staggered_mass_converges_from_either_parity),
        TEST_ON(ON_EACH_DEVICE, too_few_iterations_are_reported_for_each_mass),
        TEST_ON(ON_EACH_DEVICE, other_actions_take_their_masses_in_turn),
        TEST_ON(ON_EACH_DEVICE, a_singular_mass_is_an_error_that_leaves_the_operator_as_it_was),
    };
    return run_on_backends(cases, COUNT(cases));
}
