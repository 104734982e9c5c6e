/* Multi-shift CG. */

#include "support/shifted_solves.h"

#include <math.h>

static const shift_list three_shifts = {(const double[]){0.5, 0, 4}, 3};

static twin_operator staggered_twin(reference_lattice lattice, double mass)
{
    trefoil_operator_options options = compressed_options(TREFOIL_ACTION_STAGGERED);
    options.mass = mass;
    return make_smooth_twin(lattice, options);
}

static reference_spinor source_for(const twin_operator *twin, int columns)
{
    return reference_random_operand(&twin->reference, columns, 5);
}

static trefoil_solver_options in_precision(trefoil_precision precision)
{
    trefoil_solver_options options = default_solver;
    options.precision = precision;
    return options;
}

static void with_each_precision(void (*check)(const twin_operator *twin, trefoil_solver_options options))
{
    twin_operator twin = staggered_twin(tiny_lattice, 0.3);
    for (trefoil_precision precision = TREFOIL_PRECISION_DOUBLE; precision <= TREFOIL_PRECISION_HALF;
         precision++) {
        size_t mark = begin_variant("from %s", precision_name(precision));
        check(&twin, in_precision(precision));
        release_since(mark);
    }
}

static void check_ten_shifts(trefoil_precision precision)
{
    twin_operator twin = staggered_twin(fitting_lattice(), 0.05);
    solution found = assert_solves_shifted(&twin, ten_shifts, source_for(&twin, 2), TREFOIL_PARITY_EVEN,
                                           in_precision(precision));
    for (int j = 0; j < found.x.columns; j++) {
        assert_int_equal(found.results[j].solver, TREFOIL_SOLVER_CG);
        assert_int_equal(found.results[j].precision, precision);
    }
}

static void ten_shifts_meet_their_own_residuals(void) { for_each_precision(check_ten_shifts); }

static void check_action(trefoil_operator_options options)
{
    options.mass = 1;
    twin_operator twin = make_smooth_twin(tiny_lattice, options);
    for (trefoil_parity parity = TREFOIL_PARITY_BOTH; parity <= TREFOIL_PARITY_ODD; parity++) {
        trefoil_precision precision = TREFOIL_PRECISION_DOUBLE + (parity + options.action) % 3;
        size_t mark = begin_variant("parity %d from %s", parity, precision_name(precision));
        assert_solves_shifted(&twin, three_shifts, source_for(&twin, 1), parity, in_precision(precision));
        release_since(mark);
    }
}

static void each_action_on_each_parity(void) { for_each_action(check_action); }

/* The least shift then sets the condition number, to 2e7. */
static void a_massless_operator_with_zero_modes_converges(void)
{
    trefoil_operator_options action = TREFOIL_OPERATOR_DEFAULTS;
    action.action = TREFOIL_ACTION_HISQ;
    action.phases[3] = 0;
    twin_operator twin = make_twin(reference_gauge_create(tiny_lattice, 1e-3, 1), action);
    trefoil_solver_options options = in_precision(TREFOIL_PRECISION_HALF);
    options.tolerance = 1e-8;
    assert_solves_shifted(&twin, ten_shifts, source_for(&twin, 1), TREFOIL_PARITY_EVEN, options);
}

static void shifts_may_be_one_or_many_or_equal_or_huge(void)
{
    twin_operator twin = staggered_twin(tiny_lattice, 1);
    double many[TREFOIL_MAX_SHIFTS];
    for (int k = 0; k < COUNT(many); k++) many[k] = k % 100;
    const shift_list lists[] = {{many, 1}, {many, COUNT(many)}, {(const double[]){1e12, 0, 1e6, 0}, 4}};
    for (int l = 0; l < COUNT(lists); l++) {
        size_t mark = begin_variant("%d shifts", lists[l].count);
        assert_solves_shifted(&twin, lists[l], source_for(&twin, 1), TREFOIL_PARITY_EVEN, default_solver);
        release_since(mark);
    }
}

/* Refinement would mend a wrong recurrence, but at a cost. In double precision, each shift should take
 * the iterations that it takes alone. */
static void check_cost(trefoil_operator_options action, trefoil_parity parity)
{
    twin_operator twin = make_smooth_twin(fitting_lattice(), action);
    trefoil_solver_options options = in_precision(TREFOIL_PRECISION_DOUBLE);
    options.tolerance = 1e-6;
    reference_spinor b = source_for(&twin, 2);
    solution found = assert_solves_shifted(&twin, three_shifts, b, parity, options);
    for (int k = 0; k < three_shifts.count; k++) {
        solution alone =
            assert_solves_shifted(&twin, (shift_list){&three_shifts.at[k], 1}, b, parity, options);
        for (int j = 0; j < b.columns; j++)
            assert_near(found.results[k * b.columns + j].iterations, alone.results[j].iterations, 2);
    }
}

static void sharing_costs_no_iterations(void)
{
    check_cost(action_options(TREFOIL_ACTION_STAGGERED), TREFOIL_PARITY_EVEN);
    check_cost(action_options(TREFOIL_ACTION_TWISTED_DOUBLET), TREFOIL_PARITY_ODD);
}

static void the_solutions_as_a_guess_are_left_alone(void)
{
    twin_operator twin = staggered_twin(tiny_lattice, 0.3);
    reference_spinor b = source_for(&twin, 1);
    solution first = assert_solves_shifted(&twin, three_shifts, b, TREFOIL_PARITY_BOTH, default_solver);
    trefoil_solver_options options = default_solver;
    options.use_guess = true;
    trefoil_spinor *x = upload_spinor(first.x);
    assert_ok(trefoil_solve_shifted(twin.dirac, three_shifts.at, three_shifts.count, x, upload_spinor(b),
                                    &options, first.results));
    assert_converged(first, options.tolerance);
    for (int k = 0; k < three_shifts.count; k++) assert_int_equal(first.results[k].iterations, 0);
    assert_spinors_equal(download_spinor(x, twin.lattice), first.x);
}

static void check_iteration_limit(const twin_operator *twin, trefoil_solver_options options)
{
    const shift_list shifts = {(const double[]){0, 1e6, 0.1}, 3};
    options.max_iterations = 6;
    options.tolerance = 1e-3;
    solution found = solve_shifted(twin, shifts, source_for(twin, 1), TREFOIL_PARITY_EVEN, options);
    assert_converged(solution_column(found, 1), options.tolerance);
    for (int k = 0; k < shifts.count; k += 2) {
        assert_int_equal(found.results[k].outcome, TREFOIL_OUTCOME_MAX_ITERATIONS);
        assert_int_equal(found.results[k].iterations, options.max_iterations);
        assert_true(found.results[k].true_residual > options.tolerance && found.results[k].true_residual < 1);
    }
}

static void too_few_iterations_are_reported_for_each_shift(void)
{
    with_each_precision(check_iteration_limit);
}

static void check_stagnation(const twin_operator *twin, trefoil_solver_options options)
{
    options.tolerance = 1e-20;
    solution found = solve_shifted(twin, three_shifts, source_for(twin, 1), TREFOIL_PARITY_EVEN, options);
    for (int k = 0; k < three_shifts.count; k++) {
        assert_int_equal(found.results[k].outcome, TREFOIL_OUTCOME_STAGNATED);
        assert_at_most(found.results[k].true_residual, 2e-15);
        assert_at_most(found.results[k].iterations, 1000);
    }
}

static void a_tolerance_below_rounding_stagnates(void) { with_each_precision(check_stagnation); }

static void check_scaling(const twin_operator *twin, trefoil_solver_options options)
{
    static const double scales[] = {1, 0, 0x1p-100, 0x1p100};
    reference_spinor b = reference_shaped_zero(twin->lattice, twin->reference.shape, COUNT(scales));
    for (int j = 0; j < COUNT(scales); j++)
        reference_axpy(scales[j], source_for(twin, 1), reference_column(b, j));
    solution found = assert_solves_shifted(twin, three_shifts, b, TREFOIL_PARITY_EVEN, options);
    for (int column = 0; column < found.x.columns; column++) {
        int j = column % COUNT(scales), plain = column - j;
        assert_int_equal(found.results[column].iterations,
                         scales[j] > 0 ? found.results[plain].iterations : 0);
        assert_spinors_near(reference_column(found.x, column),
                            reference_spinor_scaled(scales[j], reference_column(found.x, plain)), 1e-15);
    }
}

static void zero_and_scaled_sources_scale_the_solutions(void) { with_each_precision(check_scaling); }

static void check_independence(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = source_for(twin, 3);
    solution together = assert_solves_shifted(twin, three_shifts, b, TREFOIL_PARITY_EVEN, options);
    solution alone = solve_shifted(twin, three_shifts, reference_column(b, 1), TREFOIL_PARITY_EVEN, options);
    for (int k = 0; k < three_shifts.count; k++)
        assert_solutions_equal(solution_column(together, k * b.columns + 1), solution_column(alone, k));
    assert_solutions_equal(solve_shifted(twin, three_shifts, b, TREFOIL_PARITY_EVEN, options), together);
}

static void columns_and_solves_do_not_affect_each_other(void) { with_each_precision(check_independence); }

static void a_non_finite_source_is_named(void)
{
    const double poisons[] = {NAN, INFINITY};
    twin_operator twin = staggered_twin(tiny_lattice, 1);
    trefoil_spinor *x = make_spinor_like(source_for(&twin, 6));
    trefoil_solve_result results[6];
    for (int p = 0; p < COUNT(poisons); p++) {
        reference_spinor b = source_for(&twin, 2);
        reference_quark_at(b, 1, 9)->at[2] = poisons[p];
        assert_fails(trefoil_solve_shifted(twin.dirac, three_shifts.at, three_shifts.count, x,
                                           upload_spinor(b), NULL, results),
                     TREFOIL_ERROR_NUMERIC, "source");
    }
    assert_solves_shifted(&twin, three_shifts, source_for(&twin, 2), TREFOIL_PARITY_BOTH, default_solver);
}

static void a_non_finite_guess_or_link_is_named(void)
{
    twin_operator twin = staggered_twin(tiny_lattice, 1);
    const trefoil_spinor *b = upload_spinor(source_for(&twin, 1));
    const reference_spinor guess = source_for(&twin, three_shifts.count);
    reference_quark_at(guess, 2, 9)->at[2] = NAN;
    trefoil_solver_options options = default_solver;
    options.use_guess = true;
    trefoil_solve_result results[3];
    trefoil_spinor *x = upload_spinor(guess);
    assert_fails(
        trefoil_solve_shifted(twin.dirac, three_shifts.at, three_shifts.count, x, b, &options, results),
        TREFOIL_ERROR_NUMERIC, "guess");
    const reference_gauge links = download_gauge(twin.gauge);
    links.links[21][2].at[2][1] = INFINITY;
    assert_fails(trefoil_gauge_import(twin.gauge, links.links, NULL), TREFOIL_ERROR_NUMERIC, "link");
    assert_fails(trefoil_solve_shifted(twin.dirac, three_shifts.at, three_shifts.count, x, b, NULL, results),
                 TREFOIL_ERROR_NUMERIC, "link");
}

static bool apply_full(void *dirac, trefoil_spinor *out, const trefoil_spinor *in, bool adjoint)
{
    return trefoil_operator_apply(dirac, TREFOIL_PART_FULL, adjoint, out, in) == TREFOIL_OK;
}

static bool apply_normal(void *dirac, trefoil_spinor *out, const trefoil_spinor *in, bool adjoint)
{
    return trefoil_operator_apply(dirac, TREFOIL_PART_NORMAL, adjoint, out, in) == TREFOIL_OK;
}

/* Either way, its normal part is that of the twin. */
static twin_operator wrapped(twin_operator twin, bool positive)
{
    trefoil_custom_options options = TREFOIL_CUSTOM_DEFAULTS;
    options.apply = positive ? apply_normal : apply_full;
    options.user = twin.dirac;
    options.lowest_precision = TREFOIL_PRECISION_SINGLE;
    options.positive = positive;
    assert_ok(trefoil_operator_create_custom(test_context(), &options, &twin.dirac));
    keep_operator(twin.dirac);
    return twin;
}

static void check_custom(twin_operator inner, bool positive)
{
    twin_operator twin = wrapped(inner, positive);
    assert_matches_reference(
        &twin, (operator_use){TREFOIL_PART_NORMAL, TREFOIL_PARITY_BOTH, false, TREFOIL_PRECISION_DOUBLE}, 2);
    assert_solves_shifted(&twin, three_shifts, source_for(&twin, 2), TREFOIL_PARITY_BOTH, default_solver);
}

static void custom_operators_take_shifts(void)
{
    check_custom(staggered_twin(tiny_lattice, 1), true);
    check_custom(staggered_twin(tiny_lattice, 1), false);
    check_custom(make_smooth_twin(tiny_lattice, action_options(TREFOIL_ACTION_TWISTED_DOUBLET)), true);
}

/* On the normal equations it would need several times as many iterations. */
static void cg_takes_a_positive_operator_as_it_is(void)
{
    twin_operator twin = wrapped(staggered_twin(tiny_lattice, 0.3), true);
    reference_spinor b = source_for(&twin, 1);
    trefoil_solver_options options = in_precision(TREFOIL_PRECISION_DOUBLE);
    options.solver = TREFOIL_SOLVER_CG;
    const shift_list none = {(const double[]){0}, 1};
    solution expected = assert_solves_shifted(&twin, none, b, TREFOIL_PARITY_BOTH, options);
    trefoil_spinor *x = make_spinor_like(b);
    trefoil_solve_result result;
    assert_ok(trefoil_solve(twin.dirac, x, upload_spinor(b), &options, &result));
    assert_spinors_near(download_spinor(x, twin.lattice), expected.x, 100 * options.tolerance);
    assert_at_most(result.iterations, 1.2 * expected.results->iterations);
}

int main(void)
{
    const test_case cases[] = {
        TEST(ten_shifts_meet_their_own_residuals),
        TEST_ON(ON_EACH_DEVICE, each_action_on_each_parity),
        TEST_ON(ON_NARROW, a_massless_operator_with_zero_modes_converges),
        TEST_ON(ON_NARROW, shifts_may_be_one_or_many_or_equal_or_huge),
        TEST(sharing_costs_no_iterations),
        TEST_ON(ON_EACH_DEVICE, the_solutions_as_a_guess_are_left_alone),
        TEST_ON(ON_EACH_DEVICE, too_few_iterations_are_reported_for_each_shift),
        TEST_ON(ON_EACH_DEVICE, a_tolerance_below_rounding_stagnates),
        TEST_ON(ON_EACH_DEVICE, zero_and_scaled_sources_scale_the_solutions),
        TEST_ON(ON_EACH_DEVICE, columns_and_solves_do_not_affect_each_other),
        TEST_ON(ON_EACH_DEVICE, a_non_finite_source_is_named),
        TEST_ON(ON_EACH_DEVICE, a_non_finite_guess_or_link_is_named),
        TEST_ON(ON_EACH_DEVICE, custom_operators_take_shifts),
        TEST_ON(ON_EACH_DEVICE, cg_takes_a_positive_operator_as_it_is),
    };
    return run_on_backends(cases, COUNT(cases));
}
