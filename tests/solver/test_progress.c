/* Solvers neither go on after they have converged, nor give up while they gain, nor lose what they had. */
#include "support/solves.h"

static const int first_site[4] = {0, 0, 0, 0};

static twin_operator wilson_twin(reference_lattice lattice, double roughness, double mass, double time_phase)
{
    trefoil_operator_options options = TREFOIL_OPERATOR_DEFAULTS;
    options.mass = mass;
    options.phases[3] = time_phase;
    return make_twin(reference_gauge_create(lattice, roughness, 1), options);
}

/* Each of its steps gains about a digit here, and more than a recurrence for the norm could follow. */
static void smoothed_gcr_stops_once_it_has_converged(void)
{
    twin_operator twin = make_clover_twin(small_lattice);
    trefoil_solver_options options = default_solver;
    options.solver = TREFOIL_SOLVER_GCR;
    options.precision = TREFOIL_PRECISION_DOUBLE;
    solution found = assert_solves(&twin, reference_spinor_random(twin.lattice, 12, 5), options);
    for (int j = 0; j < 12; j++) assert_in_range(found.results[j].iterations, 1, 20);
}

/* Far from the source the solution is below the rounding of the residual near it. */
static void the_heavy_quark_residual_is_pursued_below_rounding(void)
{
    twin_operator twin = wilson_twin((reference_lattice){{2, 2, 2, 64}}, ROUGH_LINKS, 1, 1);
    trefoil_solver_options options = default_solver;
    options.heavy_quark_tolerance = 1e-6;
    solution found = assert_solves(&twin, reference_point_source(twin.lattice, 3, first_site, 0), options);
    for (int j = 0; j < 3; j++) assert_true(found.results[j].heavy_quark_residual <= 1e-6);
}

static void a_singular_system_ends_no_worse_than_it_began(void)
{
    twin_operator twin = wilson_twin((reference_lattice){{4, 2, 2, 4}}, UNIT_LINKS, 0, 0);
    trefoil_solver_options options = default_solver;
    options.solver = TREFOIL_SOLVER_BICGSTAB;
    options.precision = TREFOIL_PRECISION_DOUBLE;
    options.max_iterations = 1000;
    trefoil_spinor *b = upload_spinor(reference_point_source(twin.lattice, 4, first_site, 0));
    trefoil_solve_result results[4];
    assert_ok(trefoil_solve(twin.dirac, make_spinor(twin.lattice, 4), b, &options, results));
    for (int j = 0; j < 4; j++) {
        assert_int_not_equal(results[j].outcome, TREFOIL_OUTCOME_CONVERGED);
        assert_true(results[j].true_residual <= 1);
    }
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_EACH_DEVICE, smoothed_gcr_stops_once_it_has_converged),
        TEST_ON(ON_NARROW, the_heavy_quark_residual_is_pursued_below_rounding),
        TEST_ON(ON_EACH_DEVICE, a_singular_system_ends_no_worse_than_it_began),
    };
    return run_on_backends(cases, COUNT(cases));
}
