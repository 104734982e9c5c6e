/* Deflated solves are right, and take fewer iterations. */
#include "support/eigenvectors.h"
#include "support/multigrids.h"
#include "support/propagators.h"
#include "support/shifted_solves.h"

#include <math.h>
#include <string.h>

enum { MODES = 24 };

static trefoil_solver_options cg_in(trefoil_precision precision)
{
    trefoil_solver_options options = default_solver;
    options.solver = TREFOIL_SOLVER_CG;
    options.precision = precision;
    return options;
}

static twin_operator light_staggered_twin(void)
{
    trefoil_operator_options action = action_options(TREFOIL_ACTION_STAGGERED);
    action.mass = 0.01;
    return make_rough_twin(small_lattice, action);
}

static void deflate(const twin_operator *twin, int count, double tolerance)
{
    trefoil_eigen_options options = default_search;
    trefoil_eigen_result result;
    options.tolerance = tolerance;
    assert_ok(trefoil_deflation_setup(twin->dirac, count, &options, &result));
    assert_int_equal(result.outcome, TREFOIL_OUTCOME_CONVERGED);
}

static int most_iterations(solution found)
{
    int most = 0;
    for (int j = 0; j < found.x.columns; j++)
        if (found.results[j].iterations > most) most = found.results[j].iterations;
    return most;
}

static int iterations_in(const twin_operator *twin, trefoil_precision precision)
{
    return most_iterations(
        assert_solves(twin, reference_random_operand(&twin->reference, 2, 7), cg_in(precision)));
}

static int iterations_of(const twin_operator *twin) { return iterations_in(twin, TREFOIL_PRECISION_DOUBLE); }

static void check_precision(trefoil_precision precision)
{
    const twin_operator twin = light_staggered_twin();
    const int plain = iterations_in(&twin, precision);
    deflate(&twin, MODES, 0);
    assert_at_most(iterations_in(&twin, precision), 0.5 * plain);
}

static void each_precision_gains(void) { for_each_precision(check_precision); }

static void check_action(trefoil_operator_options options)
{
    if (options.action == TREFOIL_ACTION_MOBIUS) options.ls = 2;
    const twin_operator twin = make_smooth_twin((reference_lattice){{2, 2, 2, 2}}, options);
    const int plain = iterations_of(&twin);
    deflate(&twin, options.action < TREFOIL_ACTION_STAGGERED ? MODES : 8, 0);
    assert_at_most(iterations_of(&twin), plain - 1);
    const solution found =
        assert_solves(&twin, reference_random_operand(&twin.reference, 1, 3), default_solver);
    assert_int_equal(found.results->solver, TREFOIL_SOLVER_CG);
}

static void each_action_gains(void) { for_each_action(check_action); }

/* One projection would leave a millionth of the low modes, and CG would have to find those by itself. */
static void inexact_modes_suffice(void)
{
    const twin_operator twin = light_staggered_twin();
    trefoil_eigen_options options = default_search;
    options.parity = TREFOIL_PARITY_EVEN;
    const eigensystem exact = find_eigenvectors(&twin, MODES, options);
    assert_ok(trefoil_deflation_adopt(twin.dirac, exact.spinor));
    const int best = iterations_of(&twin);
    const reference_spinor noise = reference_random_operand(&twin.reference, MODES, 9);
    const reference_spinor rough =
        reference_spinor_sum(exact.vectors, 1e-6 * sqrt(MODES) / reference_norm(noise), noise);
    reference_axpy(3 * I, reference_column(rough, 0), reference_column(rough, 1));
    assert_ok(trefoil_deflation_adopt(
        twin.dirac, upload_spinor_as(rough, TREFOIL_PRECISION_SINGLE, TREFOIL_PARITY_EVEN)));
    assert_at_most(iterations_of(&twin), 1.25 * best);
}

static void useless_modes_spoil_no_solution(void)
{
    const twin_operator twin = light_staggered_twin();
    const reference_spinor noise = reference_random_operand(&twin.reference, 3, 9);
    reference_axpy(-1, reference_column(noise, 1), reference_column(noise, 1));
    assert_ok(trefoil_deflation_adopt(
        twin.dirac, upload_spinor_as(noise, TREFOIL_PRECISION_DOUBLE, TREFOIL_PARITY_EVEN)));
    assert_solves(&twin, reference_column(noise, 0), default_solver);
}

static int shifted_iterations(const twin_operator *twin, trefoil_parity parity)
{
    return most_iterations(assert_solves_shifted(twin, (shift_list){ten_shifts.at, 4},
                                                 reference_random_operand(&twin->reference, 1, 7), parity,
                                                 default_solver));
}

static int propagator_iterations(const twin_operator *twin)
{
    return most_iterations(
        solve_propagators(twin, (double[]){0.1, 0.01, 0.005}, 3, (int[]){1, 0, 2, 0}, default_solver));
}

static void all_masses_and_shifts_gain(void)
{
    twin_operator twin = light_staggered_twin();
    const int plain[] = {shifted_iterations(&twin, TREFOIL_PARITY_EVEN),
                         shifted_iterations(&twin, TREFOIL_PARITY_ODD), propagator_iterations(&twin),
                         iterations_of(&twin)};
    change_quark(&twin, 0.7, 0);
    deflate(&twin, MODES, 0);
    change_quark(&twin, 0.01, 0);
    assert_at_most(shifted_iterations(&twin, TREFOIL_PARITY_EVEN), 0.7 * plain[0]);
    assert_at_most(shifted_iterations(&twin, TREFOIL_PARITY_ODD), 0.7 * plain[1]);
    assert_at_most(propagator_iterations(&twin), 0.7 * plain[2]);
    assert_at_most(iterations_of(&twin), 0.5 * plain[3]);
}

static solution solve_noise(const twin_operator *twin)
{
    return assert_solves(twin, reference_random_operand(&twin->reference, 1, 7),
                         cg_in(TREFOIL_PRECISION_AUTO));
}

static void assert_as_if_fresh(const twin_operator *twin)
{
    const twin_operator fresh = make_twin(twin->reference.gauge, twin->reference.options);
    deflate(&fresh, 6, 0);
    assert_solutions_equal(solve_noise(twin), solve_noise(&fresh));
}

static void the_modes_follow_the_operator_until_they_are_ended(void)
{
    twin_operator twin = make_smooth_twin(tiny_lattice, compressed_options(TREFOIL_ACTION_TWISTED));
    deflate(&twin, 6, 0);
    change_links(&twin, reference_gauge_create(twin.lattice, ROUGH_LINKS, 2));
    assert_as_if_fresh(&twin);
    change_quark(&twin, 0.1, 0.05);
    assert_as_if_fresh(&twin);
    assert_ok(trefoil_deflation_setup(twin.dirac, 0, NULL, NULL));
    const twin_operator plain = make_twin(twin.reference.gauge, twin.reference.options);
    assert_solutions_equal(solve_noise(&twin), solve_noise(&plain));
}

static void other_solvers_still_work(void)
{
    const twin_operator twin = make_compressed_twin(tiny_lattice);
    const reference_spinor b = reference_spinor_random(twin.lattice, 2, 1);
    reference_axpy(-1, reference_column(b, 0), reference_column(b, 0));
    deflate(&twin, 4, 0);
    assert_int_equal(assert_solves(&twin, b, default_solver).results[0].iterations, 0);
    trefoil_solver_options options = default_solver;
    options.solver = TREFOIL_SOLVER_BICGSTAB;
    assert_solves(&twin, b, options);
    set_up(&twin, small_multigrid(2));
    assert_multigrid_solves(&twin, b);
}

/* With so few coarse iterations, only the modes can solve the coarsest level. */
static void check_coarsest_level(trefoil_multigrid_options choices, int modes)
{
    twin_operator twin = make_smooth_twin(small_lattice, light_options(TREFOIL_ACTION_CLOVER));
    choices.coarse_iterations = 1;
    set_up(&twin, choices);
    const int plain = multigrid_iterations(&twin);
    choices.coarse_modes = modes;
    set_up(&twin, choices);
    assert_int_equal(choices_of(twin.dirac).coarse_modes, modes);
    const solution first = multigrid_solution(&twin);
    assert_at_most(first.results->iterations, 0.75 * plain);

    const double mass = twin.reference.options.mass;
    change_quark(&twin, mass + 0.2, 0);
    assert_multigrid_solves(&twin, reference_spinor_random(twin.lattice, 3, 2));
    change_quark(&twin, mass, 0);
    assert_solutions_equal(multigrid_solution(&twin), first);
}

static void multigrid_gains_on_its_coarsest_level(void) { check_coarsest_level(ample_multigrid(2), 35); }

static void the_modes_may_fill_a_coarsest_level_of_one_site(void)
{
    const twin_operator twin = make_compressed_twin(tiny_lattice);
    trefoil_multigrid_options choices = small_multigrid(3);
    choices.coarse_modes = 9;
    assert_fails(trefoil_multigrid_setup(twin.dirac, &choices), TREFOIL_ERROR_ARGUMENT, "only 8 dimensions");
    choices.coarse_modes = -1;
    assert_fails(trefoil_multigrid_setup(twin.dirac, &choices), TREFOIL_ERROR_ARGUMENT, "coarse_modes");
    choices.coarse_modes = 8;
    set_up(&twin, choices);
    multigrid_solution(&twin);
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_AVX2 | ON_GPU, each_precision_gains),
        TEST_ON(ON_AVX2 | ON_GPU, each_action_gains),
        TEST_ON(ON_AVX2 | ON_GPU, inexact_modes_suffice),
        TEST_ON(ON_AVX2 | ON_GPU, useless_modes_spoil_no_solution),
        TEST_ON(ON_EACH_DEVICE, all_masses_and_shifts_gain),
        TEST_ON(ON_AVX2 | ON_GPU, the_modes_follow_the_operator_until_they_are_ended),
        TEST_ON(ON_EACH_DEVICE, other_solvers_still_work),
        TEST_ON(ON_AVX2 | ON_GPU, multigrid_gains_on_its_coarsest_level),
        TEST_ON(ON_NARROW, the_modes_may_fill_a_coarsest_level_of_one_site),
    };
    return run_on_backends(cases, COUNT(cases));
}
