#include "pitfalls.h"

#include "support/multigrids.h"

#include <math.h>
#include <string.h>

typedef void solver_check(const twin_operator *twin, trefoil_solver_options options);

static trefoil_precision precision;

/* Calls its argument with each operator and solver that the program is about. */
static void (*with_each_subject)(solver_check *check);

static const int origin[4] = {0, 0, 0, 0};

/* Solvers are the same on each back end, and a few vectors of sites will do. */
static reference_lattice solver_lattice(void)
{
    return backend_options().simd == TREFOIL_SIMD_AVX512 || is_on_gpu() ? small_lattice
                                                                        : (reference_lattice){{2, 4, 2, 4}};
}

static void with_each_solver(solver_check *check)
{
    twin_operator twin = make_compressed_twin(solver_lattice());
    for_each_solver(&twin, precision, check);
}

static solver_check *action_check_due;

static void check_action(trefoil_operator_options action)
{
    action.mass = 1;
    action.link_reals = 12;
    twin_operator twin = make_smooth_twin(tiny_lattice, action);
    trefoil_solver_options options = default_solver;
    for (options.precision = TREFOIL_PRECISION_DOUBLE; options.precision <= TREFOIL_PRECISION_HALF;
         options.precision++) {
        size_t mark = begin_variant("from %s", precision_name(options.precision));
        action_check_due(&twin, options);
        release_since(mark);
    }
}

static void with_each_action(solver_check *check)
{
    action_check_due = check;
    for_each_further_action(check_action);
    check_action(zmobius_options(2));
}

/* Half precision, which is the usual one, gets the cycle with three levels. Single gets twisted quarks. */
static void with_multigrid(solver_check *check)
{
    for (trefoil_precision inner = TREFOIL_PRECISION_DOUBLE; inner <= TREFOIL_PRECISION_HALF; inner++) {
        size_t mark = begin_variant("from %s", precision_name(inner));
        const trefoil_action action =
            inner == TREFOIL_PRECISION_SINGLE ? TREFOIL_ACTION_TWISTED : TREFOIL_ACTION_CLOVER;
        const twin_operator twin = make_smooth_twin(solver_lattice(), compressed_options(action));
        set_up(&twin, small_multigrid(inner == TREFOIL_PRECISION_HALF ? 3 : 2));
        check(&twin, multigrid_solver(inner, default_solver.tolerance));
        release_since(mark);
    }
}

/* Staggered quarks have a system of their own. */
static void with_deflation(solver_check *check)
{
    static const trefoil_action actions[] = {TREFOIL_ACTION_CLOVER, TREFOIL_ACTION_STAGGERED};
    for (int a = 0; a < COUNT(actions); a++) {
        size_t mark = begin_variant("action %d", actions[a]);
        const twin_operator twin = make_smooth_twin(solver_lattice(), compressed_options(actions[a]));
        assert_ok(trefoil_deflation_setup(twin.dirac, 2, NULL, NULL));
        check(&twin, default_solver);
        release_since(mark);
    }
}

static reference_spinor random_source(const twin_operator *twin, int columns)
{
    return reference_random_operand(&twin->reference, columns, 5);
}

static reference_spinor zero_source(const twin_operator *twin, int columns)
{
    return reference_shaped_zero(twin->lattice, twin->reference.shape, columns);
}

static reference_spinor point_source(const twin_operator *twin, int columns, int first_index)
{
    return reference_shaped_point_source(twin->lattice, twin->reference.shape, columns, origin, first_index);
}

static void set_column(reference_spinor batch, int column, reference_spinor value)
{
    memcpy(reference_column(batch, column).quarks, value.quarks,
           reference_quark_count(value) * sizeof *value.quarks);
}

static void assert_trivial(solution found)
{
    assert_converged(found, 0);
    assert_int_equal(found.results->iterations, 0);
    assert_near(reference_norm(found.x), 0, 0);
}

static void check_zero_source(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor zero = zero_source(twin, 1);
    assert_trivial(solve_twin(twin, zero, options));
    assert_trivial(solve_twin_from(twin, zero, random_source(twin, 1), options));
}

static void a_zero_source_gives_zero_at_once(void) { with_each_subject(check_zero_source); }

/* The columns finish at different times: at once, early, and late. */
static void check_batch(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = random_source(twin, 5);
    reference_spinor guess = zero_source(twin, 5);
    set_column(b, 1, reference_column(guess, 1));
    set_column(b, 3, point_source(twin, 1, 1));
    set_column(guess, 2,
               reference_spinor_scaled(1 + 1e-8, assert_solves(twin, reference_column(b, 2), options).x));

    solution together = solve_twin_from(twin, b, guess, options);
    assert_converged(together, options.tolerance);
    assert_trivial(solution_column(together, 1));
    assert_true(together.results[2].iterations < together.results[0].iterations);
    for (int j = 0; j < b.columns; j++)
        assert_solutions_equal(
            solution_column(together, j),
            solve_twin_from(twin, reference_column(b, j), reference_column(guess, j), options));
}

static void columns_of_a_batch_do_not_affect_each_other(void) { with_each_subject(check_batch); }

static void check_scaling(const twin_operator *twin, trefoil_solver_options options)
{
    static const double scales[] = {1, 0x1p-100, 0x1p100};
    reference_spinor b = zero_source(twin, COUNT(scales));
    for (int j = 0; j < COUNT(scales); j++)
        set_column(b, j, reference_spinor_scaled(scales[j], random_source(twin, 1)));
    solution found = assert_solves(twin, b, options);
    for (int j = 1; j < COUNT(scales); j++) {
        assert_int_equal(found.results[j].iterations, found.results[0].iterations);
        assert_spinors_near(reference_column(found.x, j),
                            reference_spinor_scaled(scales[j], reference_column(found.x, 0)), 1e-15);
    }
}

static void a_scaled_source_scales_the_solution(void) { with_each_subject(check_scaling); }

static void check_one_parity(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = zero_source(twin, 2);
    set_column(b, 0, reference_spinor_on(TREFOIL_PARITY_ODD, random_source(twin, 1)));
    set_column(b, 1, reference_spinor_on(TREFOIL_PARITY_EVEN, random_source(twin, 1)));
    assert_solves(twin, b, options);
}

static void a_source_on_one_parity_converges(void) { with_each_subject(check_one_parity); }

/* Such a source leaves nothing to iterate on, once the other parity is eliminated. */
static void check_solution_on_one_parity(const twin_operator *twin, trefoil_solver_options options)
{
    for (trefoil_parity parity = TREFOIL_PARITY_EVEN; parity <= TREFOIL_PARITY_ODD; parity++) {
        reference_spinor x = reference_spinor_on(parity, random_source(twin, 1));
        assert_solves(twin, reference_apply(&twin->reference, TREFOIL_PART_FULL, false, x), options);
    }
}

static void a_solution_on_one_parity_is_found(void) { with_each_subject(check_solution_on_one_parity); }

static void check_point_source(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = point_source(twin, 1, 0);
    assert_solves(twin, b, options);
    options.even_odd = TREFOIL_EVEN_ODD_NONE;
    assert_solves(twin, b, options);
}

/* A constant source is an eigenvector when there are no phases, so its first step leaves no residual. */
static void check_eigenvector(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = zero_source(twin, 1);
    for (size_t q = 0; q < reference_quark_count(b); q++) b.quarks[q].at[0] = 1;
    assert_solves(twin, b, options);
}

static twin_operator free_twin(double mass, double time_phase)
{
    trefoil_operator_options options = TREFOIL_OPERATOR_DEFAULTS;
    options.mass = mass;
    options.phases[3] = time_phase;
    return make_twin(reference_gauge_create(solver_lattice(), UNIT_LINKS, 0), options);
}

static void breakdowns_on_the_unit_field_are_survived(void)
{
    twin_operator antiperiodic = free_twin(0.1, 1);
    for_each_solver(&antiperiodic, precision, check_point_source);
    twin_operator periodic = free_twin(4, 0);
    for_each_solver(&periodic, precision, check_eigenvector);
}

static void check_iteration_limit(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = random_source(twin, 3);
    set_column(b, 1, zero_source(twin, 1));
    options.max_iterations = 4;
    solution found = solve_twin(twin, b, options);
    assert_trivial(solution_column(found, 1));
    for (int j = 0; j < b.columns; j += 2) {
        assert_int_equal(found.results[j].outcome, TREFOIL_OUTCOME_MAX_ITERATIONS);
        assert_int_equal(found.results[j].iterations, options.max_iterations);
        assert_true(found.results[j].true_residual > options.tolerance && found.results[j].true_residual < 1);
    }
}

static void too_few_iterations_are_reported(void) { with_each_subject(check_iteration_limit); }

static void check_stagnation(const twin_operator *twin, trefoil_solver_options options)
{
    int ordinary = assert_solves(twin, random_source(twin, 1), options).results->iterations;
    options.tolerance = 1e-20;
    const trefoil_solve_result *result = solve_twin(twin, random_source(twin, 1), options).results;
    assert_int_equal(result->outcome, TREFOIL_OUTCOME_STAGNATED);
    assert_at_most(result->true_residual, 2e-15);
    assert_at_most(result->iterations, 10 * ordinary + 100);
}

static void a_tolerance_below_rounding_stagnates(void) { with_each_subject(check_stagnation); }

static void check_exact_guess(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = random_source(twin, 1);
    solution first = assert_solves(twin, b, options);
    solution again = solve_twin_from(twin, b, first.x, options);
    assert_converged(again, options.tolerance);
    assert_int_equal(again.results->iterations, 0);
    assert_spinors_equal(again.x, first.x);
}

static void the_solution_as_a_guess_is_left_alone(void) { with_each_subject(check_exact_guess); }

static trefoil_spinor *poisoned(const twin_operator *twin, double poison)
{
    reference_spinor x = random_source(twin, 2);
    double *reals = (double *)reference_layer(x, 1, x.shape.layers - 1).quarks[27].at;
    reals[3] = poison;
    return upload_spinor(x);
}

static void check_non_finite_fields(const twin_operator *twin, trefoil_solver_options options)
{
    const double poisons[] = {NAN, -INFINITY};
    trefoil_spinor *sound = upload_spinor(random_source(twin, 2));
    trefoil_solve_result results[2];
    for (int p = 0; p < COUNT(poisons); p++) {
        options.use_guess = false;
        assert_fails(trefoil_solve(twin->dirac, make_spinor_like(zero_source(twin, 2)),
                                   poisoned(twin, poisons[p]), &options, results),
                     TREFOIL_ERROR_NUMERIC, "source");
        options.use_guess = true;
        assert_fails(trefoil_solve(twin->dirac, poisoned(twin, poisons[p]), sound, &options, results),
                     TREFOIL_ERROR_NUMERIC, "guess");
    }
    options.use_guess = false;
    assert_ok(trefoil_solve(twin->dirac, poisoned(twin, NAN), sound, &options, results));
    assert_int_equal(results[1].outcome, TREFOIL_OUTCOME_CONVERGED);
}

static void a_non_finite_source_or_guess_is_named(void) { with_each_subject(check_non_finite_fields); }

static void check_non_finite_link(const twin_operator *twin, trefoil_solver_options options)
{
    const double poisons[] = {NAN, INFINITY};
    reference_gauge links = download_gauge(twin->gauge);
    trefoil_spinor *b = upload_spinor(random_source(twin, 1));
    trefoil_solve_result result;
    for (int p = 0; p < COUNT(poisons); p++) {
        links.links[21][2].at[2][1] = poisons[p];
        assert_fails(trefoil_gauge_import(twin->gauge, links.links, NULL), TREFOIL_ERROR_NUMERIC, "link");
        assert_fails(trefoil_solve(twin->dirac, make_spinor_like(zero_source(twin, 1)), b, &options, &result),
                     TREFOIL_ERROR_NUMERIC, "link");
    }
    assert_ok(trefoil_gauge_import(twin->gauge, twin->reference.gauge.links, NULL));
    assert_solves(twin, random_source(twin, 1), options);
}

static void a_non_finite_link_is_named_until_it_is_replaced(void)
{
    with_each_subject(check_non_finite_link);
}

static void check_repetition(const twin_operator *twin, trefoil_solver_options options)
{
    solution first = assert_solves(twin, random_source(twin, 1), options);
    trefoil_solver_options other = options;
    other.max_iterations = 6;
    solve_twin(twin, point_source(twin, 2, 1), other);
    assert_solutions_equal(solve_twin(twin, random_source(twin, 1), options), first);
}

static void a_solve_leaves_no_trace_in_the_next(void) { with_each_subject(check_repetition); }

static void check_random_source(const twin_operator *twin, trefoil_solver_options options)
{
    const trefoil_solve_result *result = assert_solves(twin, random_source(twin, 1), options).results;
    assert_int_equal(result->solver, options.solver);
    assert_int_equal(result->precision, options.precision);
    assert_in_range(result->final_solver, TREFOIL_SOLVER_CG, TREFOIL_SOLVER_GCR);
    assert_in_range(result->final_precision, TREFOIL_PRECISION_DOUBLE, options.precision);
}

/* Periodic links of pure gauge are critical at the mass 0, and links without order near -2. */
static void masses_near_the_critical_one_converge(void)
{
    trefoil_operator_options options = TREFOIL_OPERATOR_DEFAULTS;
    options.mass = -1.9;
    twin_operator rough = make_rough_twin(solver_lattice(), options);
    for_each_solver(&rough, precision, check_random_source);

    options.mass = 1e-4;
    options.phases[3] = 0;
    reference_gauge unit = reference_gauge_create(solver_lattice(), UNIT_LINKS, 0);
    twin_operator pure =
        make_twin(reference_gauge_rotated(unit, reference_rotation_create(solver_lattice(), 2)), options);
    for_each_solver(&pure, precision, check_random_source);
}

static void check_forms(const twin_operator *twin, trefoil_solver_options options)
{
    for (options.even_odd = TREFOIL_EVEN_ODD_SYMMETRIC; options.even_odd <= TREFOIL_EVEN_ODD_NONE;
         options.even_odd++) {
        size_t mark = begin_variant("even-odd form %d", options.even_odd);
        check_random_source(twin, options);
        release_since(mark);
    }
}

static void each_even_odd_form_converges(void) { with_each_subject(check_forms); }

static double heavy_quark_residual(const twin_operator *twin, solution found, reference_spinor b)
{
    return reference_heavy_quark_residual(found.x, reference_residual(&twin->reference, found.x, b));
}

static void check_heavy_quark(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = point_source(twin, 1, 0);
    options.tolerance = 1e-2;
    solution loose = assert_solves(twin, b, options);
    assert_near(loose.results->heavy_quark_residual, 0, 0);

    options.heavy_quark_tolerance = 1e-6;
    assert_true(heavy_quark_residual(twin, loose, b) > options.heavy_quark_tolerance);
    solution strict = assert_solves(twin, b, options);
    assert_at_most(strict.results->heavy_quark_residual, options.heavy_quark_tolerance);
    assert_near(strict.results->heavy_quark_residual, heavy_quark_residual(twin, strict, b), 1e-13);

    options.max_iterations = 1;
    assert_int_equal(solve_twin_from(twin, b, loose.x, options).results->outcome,
                     TREFOIL_OUTCOME_MAX_ITERATIONS);
}

static void the_heavy_quark_residual_is_a_second_criterion(void)
{
    trefoil_operator_options options = action_options(TREFOIL_ACTION_CLOVER);
    options.mass = 2;
    twin_operator twin =
        make_twin(reference_gauge_create((reference_lattice){{2, 2, 2, 18}}, SMOOTH_LINKS, 1), options);
    for_each_solver(&twin, precision, check_heavy_quark);
}

/* These are sets of back ends: for the tests that visit each solver's kernels, for the others, and for those
 * that only Wilson and clover quarks have. */
static int run_cases(unsigned widely, unsigned narrowly, unsigned wilson)
{
    const test_case cases[] = {
        TEST_ON(widely & wilson, each_even_odd_form_converges),
        TEST_ON(widely, a_zero_source_gives_zero_at_once),
        TEST_ON(widely, columns_of_a_batch_do_not_affect_each_other),
        TEST_ON(narrowly, a_scaled_source_scales_the_solution),
        TEST_ON(narrowly, a_source_on_one_parity_converges),
        TEST_ON(narrowly, a_solution_on_one_parity_is_found),
        TEST_ON(narrowly & wilson, breakdowns_on_the_unit_field_are_survived),
        TEST_ON(widely, too_few_iterations_are_reported),
        TEST_ON(narrowly, a_tolerance_below_rounding_stagnates),
        TEST_ON(narrowly, the_solution_as_a_guess_is_left_alone),
        TEST_ON(narrowly, a_non_finite_source_or_guess_is_named),
        TEST_ON(narrowly, a_non_finite_link_is_named_until_it_is_replaced),
        TEST_ON(narrowly, a_solve_leaves_no_trace_in_the_next),
        TEST_ON(narrowly & wilson, masses_near_the_critical_one_converge),
        TEST_ON(narrowly & wilson, the_heavy_quark_residual_is_a_second_criterion),
    };
    return run_on_backends(cases, COUNT(cases));
}

int run_pitfall_tests(trefoil_precision inner)
{
    precision = inner;
    with_each_subject = with_each_solver;
    return run_cases(ON_UNTUNED, ON_NARROW, ON_ALL);
}

int run_action_pitfall_tests(void)
{
    with_each_subject = with_each_action;
    return run_cases(ON_EACH_DEVICE, ON_EACH_DEVICE, 0);
}

int run_multigrid_pitfall_tests(void)
{
    with_each_subject = with_multigrid;
    return run_cases(ON_UNTUNED, ON_EACH_DEVICE, 0);
}

int run_deflation_pitfall_tests(void)
{
    with_each_subject = with_deflation;
    return run_cases(ON_EACH_DEVICE, ON_EACH_DEVICE, 0);
}
