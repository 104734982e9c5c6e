/* Solvers, even-odd forms and hard systems, for the further actions. */

#include "support/solves.h"

static const int origin[4] = {0, 0, 0, 0};

static reference_spinor source_for(const twin_operator *twin)
{
    return reference_random_operand(&twin->reference, 1, 5);
}

static twin_operator heavy_twin(trefoil_operator_options options)
{
    options.mass = 1;
    return make_smooth_twin(tiny_lattice, options);
}

static void check_default(trefoil_operator_options options)
{
    twin_operator twin = make_smooth_twin(fitting_lattice(), options);
    const trefoil_solve_result *result = assert_solves(&twin, source_for(&twin), default_solver).results;
    assert_int_equal(result->solver, TREFOIL_SOLVER_CG);
}

static void the_default_is_cg(void) { for_each_further_action(check_default); }

static void check_cg(trefoil_operator_options action)
{
    twin_operator twin = heavy_twin(action);
    trefoil_solver_options options = default_solver;
    for (options.even_odd = TREFOIL_EVEN_ODD_SYMMETRIC; options.even_odd <= TREFOIL_EVEN_ODD_NONE;
         options.even_odd++) {
        options.precision = TREFOIL_PRECISION_DOUBLE + (options.even_odd + action.action) % 3;
        size_t mark = begin_variant("form %d from %s", options.even_odd, precision_name(options.precision));
        const trefoil_solve_result *result = assert_solves(&twin, source_for(&twin), options).results;
        assert_int_equal(result->final_precision, options.precision);
        release_since(mark);
    }
}

static void cg_solves_each_even_odd_form(void)
{
    for_each_further_action(check_cg);
    for_each_variation(check_cg);
}

/* The spectrum of a domain wall can surround zero. Only CG must converge then, but none may misreport. */
static void check_solver(const twin_operator *twin, trefoil_solver_options options)
{
    options.max_iterations = 200;
    solution found = solve_twin(twin, source_for(twin), options);
    assert_int_equal(found.results->solver, options.solver);
    if (twin->reference.options.action != TREFOIL_ACTION_MOBIUS ||
        found.results->outcome == TREFOIL_OUTCOME_CONVERGED)
        assert_converged(found, options.tolerance);
}

static void check_solvers(trefoil_operator_options options)
{
    twin_operator twin = heavy_twin(options);
    for_each_solver(&twin, TREFOIL_PRECISION_SINGLE, check_solver);
}

static void each_solver_takes_each_action(void) { for_each_further_action(check_solvers); }

static void check_unit_field(trefoil_operator_options action)
{
    const trefoil_operator_options defaults = TREFOIL_OPERATOR_DEFAULTS;
    for (int mu = 0; mu < 4; mu++) action.phases[mu] = defaults.phases[mu];
    twin_operator twin = make_twin(reference_gauge_create(tiny_lattice, UNIT_LINKS, 0), action);
    reference_spinor b = reference_shaped_point_source(twin.lattice, twin.reference.shape, 1, origin, 0);
    trefoil_solver_options options = default_solver;
    assert_solves(&twin, b, options);
    options.solver = TREFOIL_SOLVER_BICGSTAB;
    check_solver(&twin, options);
    if (action.action != TREFOIL_ACTION_MOBIUS) assert_solves(&twin, b, options);
}

static void point_sources_on_the_unit_field_converge(void) { for_each_further_action(check_unit_field); }

/* Periodic links of pure gauge are critical at the mass 0. */
static void assert_solves_near_critical(trefoil_operator_options action, double mass, trefoil_even_odd form)
{
    for (int mu = 0; mu < 4; mu++) action.phases[mu] = 0;
    action.mass = mass;
    action.mu *= mass;
    action.epsilon *= mass;
    reference_gauge unit = reference_gauge_create(tiny_lattice, UNIT_LINKS, 0);
    twin_operator twin =
        make_twin(reference_gauge_rotated(unit, reference_rotation_create(tiny_lattice, 2)), action);
    trefoil_solver_options options = default_solver;
    options.precision = TREFOIL_PRECISION_HALF;
    options.even_odd = form;
    assert_solves(&twin, source_for(&twin), options);
}

/* A staggered even-odd form divides by the mass to rebuild the other parity. So its true residual stays
 * above about a rounding over the square of the mass, where the whole system's needs only the first power. */
static void check_near_critical(trefoil_operator_options action)
{
    const bool is_staggered = reference_operand_shape(&action).spins == 1;
    assert_solves_near_critical(action, is_staggered ? 3e-3 : 1e-4, TREFOIL_EVEN_ODD_AUTO);
    if (is_staggered) assert_solves_near_critical(action, 1e-4, TREFOIL_EVEN_ODD_NONE);
}

static void half_precision_converges_near_the_critical_mass(void)
{
    for_each_further_action(check_near_critical);
}

static void check_heavy_quark(trefoil_operator_options action)
{
    twin_operator twin = heavy_twin(action);
    reference_spinor b = reference_shaped_point_source(twin.lattice, twin.reference.shape, 1, origin, 0);
    trefoil_solver_options options = default_solver;
    options.tolerance = 1e-2;
    options.heavy_quark_tolerance = 1e-6;
    solution found = assert_solves(&twin, b, options);
    assert_at_most(found.results->heavy_quark_residual, options.heavy_quark_tolerance);
    assert_near(found.results->heavy_quark_residual,
                reference_heavy_quark_residual(found.x, reference_residual(&twin.reference, found.x, b)),
                1e-13);
}

static void the_heavy_quark_residual_is_a_second_criterion(void)
{
    for_each_further_action(check_heavy_quark);
}

static void check_uncompressed(trefoil_operator_options action)
{
    action.link_reals = 8;
    twin_operator twin = heavy_twin(action);
    trefoil_solver_options options = default_solver;
    options.tolerance = 2e-15;
    assert_solves(&twin, source_for(&twin), options);
}

static void the_true_residual_is_that_of_uncompressed_links(void)
{
    for_each_further_action(check_uncompressed);
}

static void check_guess(trefoil_operator_options options)
{
    twin_operator twin = heavy_twin(options);
    reference_spinor earlier = reference_random_operand(&twin.reference, 3, 1);
    reference_spinor x =
        reference_spinor_sum(reference_column(earlier, 0), 2 * I, reference_column(earlier, 2));
    trefoil_spinor *b = upload_spinor(reference_apply(&twin.reference, TREFOIL_PART_FULL, false, x));
    trefoil_spinor *guess = make_spinor_like(x);
    assert_ok(trefoil_guess(twin.dirac, guess, b, upload_spinor(earlier)));
    assert_spinors_near(download_spinor(guess, twin.lattice), x, 1e-12);
}

static void a_guess_finds_a_solution_in_the_span(void) { for_each_further_action(check_guess); }

int main(void)
{
    const test_case cases[] = {
        TEST(the_default_is_cg),
        TEST_ON(ON_EACH_DEVICE, cg_solves_each_even_odd_form),
        TEST_ON(ON_EACH_DEVICE, each_solver_takes_each_action),
        TEST_ON(ON_EACH_DEVICE, point_sources_on_the_unit_field_converge),
        TEST_ON(ON_EACH_DEVICE, half_precision_converges_near_the_critical_mass),
        TEST_ON(ON_EACH_DEVICE, the_heavy_quark_residual_is_a_second_criterion),
        TEST_ON(ON_EACH_DEVICE, the_true_residual_is_that_of_uncompressed_links),
        TEST_ON(ON_EACH_DEVICE, a_guess_finds_a_solution_in_the_span),
    };
    return run_on_backends(cases, COUNT(cases));
}
