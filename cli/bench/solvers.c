/* The rows that solve the clover equation. */
#include "solves.h"
#include "terminal.h"
#include "timing.h"

enum { CG_ITERATION_FLOPS = 7632 };

typedef struct {
    trefoil_operator *dirac;
    trefoil_solver_options options;
    trefoil_spinor *x, *b;
    trefoil_solve_result results[MOST_TRIAL_COLUMNS];
    int iterations; /* of the slowest column */
} solve_problem;

static trefoil_status solve(void *arguments)
{
    solve_problem *problem = arguments;
    return trefoil_solve(problem->dirac, problem->x, problem->b, &problem->options, problem->results);
}

static bool make_problem(trial *trial, bool thermalised, solve_problem *problem)
{
    if (!trial_make_operator(trial, TREFOIL_ACTION_CLOVER, thermalised)) return false;
    *problem = (solve_problem){.dirac = trial->dirac, .options = trial->settings->solver};
    problem->options.precision = trial->precision;
    return trial_make_zeros(trial, TREFOIL_PRECISION_DOUBLE, TREFOIL_PARITY_BOTH, &problem->x) &&
           trial_make_zeros(trial, TREFOIL_PRECISION_DOUBLE, TREFOIL_PARITY_BOTH, &problem->b);
}

static bool time_solves(trial *trial, solve_problem *problem)
{
    size_t peak_memory;
    if (!time_calls(trial, solve, problem) || !session_peak_memory(&trial->session, &peak_memory))
        return false;
    for (int j = 0; j < trial->row->columns; j++)
        if (problem->results[j].iterations > problem->iterations)
            problem->iterations = problem->results[j].iterations;
    if (problem->iterations == 0) return print_message("%s: the solver took no iteration", trial->row->name);
    trial_note(trial, solves_describe(problem->results, trial->row->columns));
    trial_note(trial,
               json_pack("{si sf sI}", "iterations", problem->iterations, "seconds_per_iteration",
                         trial->seconds / problem->iterations, "peak_memory", (json_int_t)peak_memory));
    return trial_note_link_reals(trial, problem->results->precision);
}

bool measure_solve(trial *trial)
{
    static const int origin[4] = {0};
    solve_problem problem;
    return make_problem(trial, true, &problem) &&
           trial_check(trial, trefoil_spinor_point_source(problem.b, origin, 0)) &&
           time_solves(trial, &problem) &&
           solves_converged(trial->row->name, problem.results, trial->row->columns);
}

/* The solve is cut short on purpose, so it is right if it was still making progress. */
static bool was_converging(const trial *trial, const trefoil_solve_result *result)
{
    return (result->outcome == TREFOIL_MAX_ITERATIONS && result->true_residual < 1) ||
           solves_converged(trial->row->name, result, 1);
}

bool measure_cg_iteration(trial *trial)
{
    solve_problem problem;
    if (!make_problem(trial, false, &problem)) return false;
    if (problem.options.solver == TREFOIL_SOLVER_AUTO) problem.options.solver = TREFOIL_SOLVER_CG;
    if (problem.options.max_iterations > trial->row->iterations)
        problem.options.max_iterations = trial->row->iterations;
    if (!trial_check(trial, trefoil_spinor_randomize(problem.b, 1)) || !time_solves(trial, &problem))
        return false;
    trial->seconds /= problem.iterations;
    trial->flops = CG_ITERATION_FLOPS;
    return was_converging(trial, problem.results);
}
