/* When a set-up is kept, and when its vectors are found again. */
#include "support/multigrids.h"

static twin_operator prepared_twin(reference_gauge links, trefoil_operator_options action,
                                   trefoil_multigrid_options choices)
{
    const twin_operator twin = make_twin(links, action);
    set_up(&twin, choices);
    return twin;
}

static reference_gauge smooth_links(void) { return reference_gauge_create(small_lattice, SMOOTH_LINKS, 1); }

static twin_operator light_twin(trefoil_action action, int levels)
{
    return prepared_twin(smooth_links(), light_options(action), ample_multigrid(levels));
}

/* From another operator, whose set-up is made for the present links and quark. */
static solution fresh_solution(const twin_operator *twin)
{
    const twin_operator fresh =
        prepared_twin(twin->reference.gauge, twin->reference.options, choices_of(twin->dirac));
    return multigrid_solution(&fresh);
}

static reference_gauge stirred(reference_gauge links, double roughness, uint64_t seed)
{
    const reference_gauge moved = reference_gauge_create(links.lattice, roughness, seed);
    for (int site = 0; site < reference_volume(links.lattice); site++)
        for (int mu = 0; mu < 4; mu++)
            moved.links[site][mu] = reference_colour_product(moved.links[site][mu], links.links[site][mu]);
    return moved;
}

/* Each quark is a mass and a twist. None may be much slower than the set-up's own, or leave a trace. */
static void assert_serves(twin_operator *twin, const double (*quarks)[2], int count)
{
    const trefoil_operator_options own = twin->reference.options;
    const solution first = multigrid_solution(twin);
    for (int q = 0; q < count; q++) {
        const size_t mark = begin_variant("the mass %g and the twist %g", quarks[q][0], quarks[q][1]);
        twin_operator changed = *twin;
        change_quark(&changed, quarks[q][0], quarks[q][1]);
        assert_at_most(multigrid_iterations(&changed), first.results->iterations + 3);
        change_quark(&changed, own.mass, own.mu);
        release_since(mark);
    }
    assert_solutions_equal(multigrid_solution(twin), first);
    assert_int_equal(setups_of(twin->dirac), 1);
}

static void a_set_up_serves_other_masses(void)
{
    static const double quarks[][2] = {{2, 0}, {-0.1, 0}, {-0.19, 0}};
    twin_operator twin = light_twin(TREFOIL_ACTION_CLOVER, 2);
    assert_serves(&twin, quarks, COUNT(quarks));
}

static void a_set_up_serves_both_signs_of_the_twist(void)
{
    static const double quarks[][2] = {{-0.22, -0.04}, {-0.22, 0.3}, {-0.15, -0.1}, {-0.15, 0}};
    twin_operator twin = light_twin(TREFOIL_ACTION_TWISTED, 3);
    assert_serves(&twin, quarks, COUNT(quarks));
}

static void a_set_up_follows_links_that_change_slowly(void)
{
    twin_operator twin = light_twin(TREFOIL_ACTION_CLOVER, 2);
    const int first = multigrid_iterations(&twin);
    for (int step = 0; step < 2; step++) {
        change_links(&twin, stirred(twin.reference.gauge, 0.03, 2 + step));
        assert_at_most(multigrid_iterations(&twin), first + 2);
    }
    assert_int_equal(setups_of(twin.dirac), 1);
}

/* Another gauge has the same spectrum, but nothing in common with the old vectors. */
static void wholly_new_links_get_new_vectors_at_once(void)
{
    twin_operator twin = light_twin(TREFOIL_ACTION_CLOVER, 2);
    change_links(&twin,
                 reference_gauge_rotated(twin.reference.gauge, reference_rotation_create(twin.lattice, 2)));
    assert_solutions_equal(multigrid_solution(&twin), fresh_solution(&twin));
    assert_int_equal(setups_of(twin.dirac), 2);
}

/* Smoother links will bring the critical mass nearer, which few vectors cannot make up for. */
static twin_operator sparing_twin(void)
{
    trefoil_operator_options action = light_options(TREFOIL_ACTION_WILSON);
    action.mass = -0.2;
    trefoil_multigrid_options choices = ample_multigrid(2);
    choices.null_vectors[0] = 4;
    return prepared_twin(stirred(smooth_links(), 0.25, 2), action, choices);
}

static void assert_renews_once_on_smoother_links(twin_operator *twin, int usual_iterations)
{
    change_links(twin, smooth_links());
    assert_true(multigrid_iterations(twin) > 1.5 * usual_iterations);
    assert_int_equal(setups_of(twin->dirac), 1);
    const solution expected = fresh_solution(twin);
    for (int round = 0; round < 2; round++) {
        assert_solutions_equal(multigrid_solution(twin), expected);
        assert_int_equal(setups_of(twin->dirac), 2);
    }
}

static void rising_iterations_get_new_vectors_once(void)
{
    twin_operator twin = sparing_twin();
    assert_renews_once_on_smoother_links(&twin, multigrid_iterations(&twin));
}

static void a_solve_that_stagnates_sets_no_standard(void)
{
    twin_operator twin = sparing_twin();
    const int usual = multigrid_iterations(&twin);
    const solution found = solve_twin(&twin, reference_spinor_random(twin.lattice, 1, 5),
                                      multigrid_solver(TREFOIL_PRECISION_AUTO, 1e-20));
    assert_int_equal(found.results->outcome, TREFOIL_OUTCOME_STAGNATED);
    assert_renews_once_on_smoother_links(&twin, usual);
}

static void a_slow_first_solve_on_other_links_sets_no_standard(void)
{
    twin_operator twin = sparing_twin();
    assert_renews_once_on_smoother_links(&twin, 0);
}

static void a_much_lighter_quark_gets_new_vectors_once(void)
{
    const trefoil_operator_options light = light_options(TREFOIL_ACTION_CLOVER);
    trefoil_operator_options heavy = light;
    heavy.mass = 20;
    twin_operator twin = prepared_twin(smooth_links(), heavy, ample_multigrid(2));
    change_quark(&twin, light.mass, 0);
    const solution expected = fresh_solution(&twin);
    assert_true(multigrid_iterations(&twin) > 2 * expected.results->iterations);
    for (int round = 0; round < 2; round++) {
        change_quark(&twin, heavy.mass, 0);
        multigrid_iterations(&twin);
        change_quark(&twin, light.mass, 0);
        assert_solutions_equal(multigrid_solution(&twin), expected);
        assert_int_equal(setups_of(twin.dirac), 2);
    }
}

/* As in molecular dynamics with two masses, where either may be the first to meet new links. */
static void a_heavy_quark_in_between_costs_no_set_up(void)
{
    static const bool is_heavy[] = {true, false, true, false, false, true};
    twin_operator twin = light_twin(TREFOIL_ACTION_CLOVER, 2);
    const double light = twin.reference.options.mass;
    for (int step = 0; step < COUNT(is_heavy); step++) {
        change_quark(&twin, is_heavy[step] ? 5 : light, 0);
        multigrid_iterations(&twin);
        if (step != 2) change_links(&twin, stirred(twin.reference.gauge, 0.01, 2 + step));
    }
    assert_int_equal(setups_of(twin.dirac), 1);
}

static void the_rule_for_the_coarsest_twist_follows_the_twist(void)
{
    trefoil_operator_options action = light_options(TREFOIL_ACTION_TWISTED);
    action.mu = 1e-3;
    trefoil_multigrid_options choices = small_multigrid(2);
    choices.coarse_twist = 0;
    twin_operator twin = prepared_twin(smooth_links(), action, choices);
    assert_true(choices_of(twin.dirac).coarse_twist > 1);
    change_quark(&twin, action.mass, 0.1);
    assert_near(choices_of(twin.dirac).coarse_twist, 1, 0);

    twin_operator plain = prepared_twin(smooth_links(), action, small_multigrid(2));
    change_quark(&plain, action.mass, 0.1);
    assert_solutions_equal(multigrid_solution(&twin), multigrid_solution(&plain));
}

static void the_rule_for_the_search_follows_the_lightest_quark(void)
{
    const trefoil_operator_options light = light_options(TREFOIL_ACTION_CLOVER);
    trefoil_operator_options heavy = light;
    heavy.mass = 20;
    trefoil_multigrid_options choices = ample_multigrid(2);
    choices.setup_steps = 0;
    twin_operator twin = prepared_twin(smooth_links(), heavy, choices);
    const int few_steps = choices_of(twin.dirac).setup_steps;
    change_quark(&twin, light.mass, 0);
    multigrid_iterations(&twin);
    assert_true(choices_of(twin.dirac).setup_steps > few_steps);
    const twin_operator fresh = prepared_twin(smooth_links(), light, choices);
    assert_solutions_equal(multigrid_solution(&twin), multigrid_solution(&fresh));
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_EACH_DEVICE, a_set_up_serves_other_masses),
        TEST_ON(ON_EACH_DEVICE, a_set_up_serves_both_signs_of_the_twist),
        TEST_ON(ON_EACH_DEVICE, a_set_up_follows_links_that_change_slowly),
        TEST_ON(ON_EACH_DEVICE, wholly_new_links_get_new_vectors_at_once),
        TEST_ON(ON_EACH_DEVICE, rising_iterations_get_new_vectors_once),
        TEST_ON(ON_EACH_DEVICE, a_solve_that_stagnates_sets_no_standard),
        TEST_ON(ON_EACH_DEVICE, a_slow_first_solve_on_other_links_sets_no_standard),
        TEST_ON(ON_EACH_DEVICE, a_much_lighter_quark_gets_new_vectors_once),
        TEST_ON(ON_EACH_DEVICE, a_heavy_quark_in_between_costs_no_set_up),
        TEST_ON(ON_EACH_DEVICE, the_rule_for_the_coarsest_twist_follows_the_twist),
        TEST_ON(ON_EACH_DEVICE, the_rule_for_the_search_follows_the_lightest_quark),
    };
    return run_on_backends(cases, COUNT(cases));
}
