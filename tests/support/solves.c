#include "support/solves.h"

static const struct {
    const char *name;
    trefoil_solver solver;
    int smoothing_steps;
} solvers[] = {
    {"cg", TREFOIL_SOLVER_CG, 0},
    {"bicgstab", TREFOIL_SOLVER_BICGSTAB, 0},
    {"bicgstab(l)", TREFOIL_SOLVER_BICGSTAB_L, 0},
    {"gcr", TREFOIL_SOLVER_GCR, 0},
    {"smoothed gcr", TREFOIL_SOLVER_GCR, 4},
};

void for_each_solver(const twin_operator *twin, trefoil_precision precision,
                     void (*check)(const twin_operator *twin, trefoil_solver_options options))
{
    for (int s = 0; s < COUNT(solvers); s++) {
        trefoil_solver_options options = default_solver;
        options.solver = solvers[s].solver;
        options.smoothing_steps = solvers[s].smoothing_steps;
        options.precision = precision;
        size_t mark = begin_variant("%s from %s", solvers[s].name, precision_name(precision));
        check(twin, options);
        release_since(mark);
    }
}

void assert_true_residuals(const twin_operator *twin, reference_spinor b, solution found)
{
    reference_spinor residual = reference_residual(&twin->reference, found.x, b);
    for (int j = 0; j < b.columns; j++) {
        double source = reference_norm(reference_column(b, j));
        double expected = reference_norm(reference_column(residual, j));
        double uncertainty =
            32 * rounding(TREFOIL_PRECISION_DOUBLE) * (source + reference_norm(reference_column(found.x, j)));
        assert_near(found.results[j].true_residual * source, expected, uncertainty);
    }
}

static solution solve_into(const twin_operator *twin, reference_spinor b, reference_spinor initial,
                           trefoil_solver_options options)
{
    trefoil_spinor *source = upload_spinor(b);
    trefoil_spinor *x = upload_spinor(initial);
    trefoil_solve_result *results = kept_memory(b.columns, sizeof *results);
    assert_ok(trefoil_solve(twin->dirac, x, source, &options, results));
    assert_spinors_equal(download_spinor(source, b.lattice), b);
    solution found = {download_spinor(x, b.lattice), results};
    assert_true_residuals(twin, b, found);
    return found;
}

solution solve_twin(const twin_operator *twin, reference_spinor b, trefoil_solver_options options)
{
    return solve_into(twin, b, reference_shaped_random(b.lattice, b.shape, b.columns, 98), options);
}

solution solve_twin_from(const twin_operator *twin, reference_spinor b, reference_spinor guess,
                         trefoil_solver_options options)
{
    options.use_guess = true;
    return solve_into(twin, b, guess, options);
}

void assert_converged(solution found, double tolerance)
{
    for (int j = 0; j < found.x.columns; j++) {
        const trefoil_solve_result *result = &found.results[j];
        assert_that(result->outcome == TREFOIL_OUTCOME_CONVERGED && result->true_residual <= tolerance,
                    "column %d has the outcome %d and the residual %.3g after %d iterations", j,
                    result->outcome, result->true_residual, result->iterations);
    }
}

solution assert_solves(const twin_operator *twin, reference_spinor b, trefoil_solver_options options)
{
    solution found = solve_twin(twin, b, options);
    assert_converged(found, options.tolerance);
    return found;
}

solution solution_column(solution found, int column)
{
    return (solution){reference_column(found.x, column), &found.results[column]};
}

void assert_solutions_equal(solution actual, solution expected)
{
    for (int j = 0; j < expected.x.columns; j++) {
        assert_int_equal(actual.results[j].outcome, expected.results[j].outcome);
        assert_int_equal(actual.results[j].iterations, expected.results[j].iterations);
        assert_near(actual.results[j].true_residual, expected.results[j].true_residual, 0);
    }
    assert_spinors_equal(actual.x, expected.x);
}

solution assert_solves_as_undivided(const twin_operator *twin, int columns, trefoil_solver_options options)
{
    reference_spinor b = reference_random_operand(&twin->reference, columns, 3);
    solution found = assert_solves(twin, b, options);
    size_t mark = keep_mark();
    use_plain_context();
    twin_operator plain = *twin;
    plain.gauge = upload_gauge(twin->reference.gauge);
    plain.dirac = make_operator(plain.gauge, twin->reference.options);
    solution expected = assert_solves(&plain, b, options);
    assert_spinors_near(found.x, expected.x, 100 * options.tolerance);
    for (int j = 0; j < columns; j++)
        assert_near(found.results[j].iterations, expected.results[j].iterations,
                    4 + expected.results[j].iterations / 4.0);
    release_since(mark);
    return found;
}
