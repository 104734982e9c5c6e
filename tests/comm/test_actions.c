/* The further actions. Those with three-link terms need a local extent of 4 wherever they have halos. */

#include "grids.h"
#include "support/link_formats.h"
#include "support/measurements.h"
#include "support/propagators.h"
#include "support/shifted_solves.h"
#include "support/smeared_links.h"
#include "support/trials.h"

/* A GPU has halos in every direction here. */
static reference_lattice use_thick_row(int mu, int extent)
{
    reference_lattice local = is_on_gpu() ? small_lattice : least_lattice;
    local.extent[mu] = extent;
    return use_row(mu, local);
}

static void check_stencils(reference_lattice lattice, trefoil_operator_options options,
                           trefoil_precision precision)
{
    twin_operator twin = make_smooth_twin(lattice, options);
    assert_passes_trials(twin.dirac, trials_of_stencils(&twin.reference, 1), precision);
}

/* Each action meets two directions, and the two with three-link terms meet all four. */
static void check_rows(trefoil_operator_options options)
{
    for (int mu = (int)options.action % 2; mu < 4; mu += 2) {
        size_t mark = begin_variant("a row in direction %d", mu);
        check_stencils(use_thick_row(mu, (int[]){6, 10, 4, 4}[mu]), options,
                       TREFOIL_PRECISION_DOUBLE + (mu + options.action) % 3);
        release_since(mark);
    }
}

static void each_action_on_rows_of_ranks(void)
{
    for_each_further_action(check_rows);
    check_rows(zmobius_options(2));
}

/* Four ranks make a square, whose corners the paths cross. */
static void smearing_on_a_square_of_ranks(void)
{
    trefoil_context_options options = row_options(2);
    options.grid[2] = rank_count() / 2;
    options.grid[3] = 2;
    use_own_context(&options);
    reference_lattice local = is_on_gpu() ? small_lattice : (reference_lattice){{2, 2, 4, 4}};
    twin_operator twin = make_rough_twin(whole_lattice(&options, local), action_options(TREFOIL_ACTION_HISQ));
    assert_smears_as_reference(&twin.reference, 1e-14);
    assert_matches_reference(&twin, full_operator(TREFOIL_PRECISION_SINGLE), 2);
}

/* The link leads from the last rank to the first. */
static void one_long_link_outside_u3_keeps_all_reals_on_every_rank(void)
{
    reference_lattice lattice = use_thick_row(3, 4);
    reference_gauge long_links = reference_gauge_create(lattice, ROUGH_LINKS, 2);
    long_links.links[reference_volume(lattice) - 1][3].at[2][2] += 0.5;
    twin_operator twin = make_long_twin(reference_gauge_create(lattice, ROUGH_LINKS, 1), long_links, 8);
    assert_int_equal(link_reals_of(twin.dirac, TREFOIL_PRECISION_SINGLE), 18);
    assert_matches_reference(&twin, full_operator(TREFOIL_PRECISION_SINGLE), 1);
}

static void a_split_extent_of_two_is_named_on_all(void)
{
    reference_lattice lattice = use_thick_row(1, 2);
    const trefoil_operator_options options = action_options(TREFOIL_ACTION_HISQ);
    reference_spinor zero = reference_shaped_zero(lattice, reference_operand_shape(&options), 1);
    trefoil_operator *dirac = NULL;
    trefoil_status status = agreed(trefoil_operator_create(make_gauge(lattice), &options, &dirac));
    keep_operator(dirac);
    if (status == TREFOIL_OK)
        status = agreed(trefoil_operator_apply(dirac, TREFOIL_PART_FULL, false, make_spinor_like(zero),
                                               make_spinor_like(zero)));
    assert_fails(status, TREFOIL_ERROR_ARGUMENT, "in y ");
}

static void assert_same_results(solution found)
{
    for (int j = 0; j < found.x.columns; j++) {
        const double summary[] = {found.results[j].iterations, found.results[j].true_residual};
        assert_same_on_all(summary, sizeof summary);
    }
}

static trefoil_solver_options brief_solver(void)
{
    trefoil_solver_options options = default_solver;
    options.precision = TREFOIL_PRECISION_SINGLE;
    options.tolerance = 1e-6;
    return options;
}

static void shifts_and_masses(void)
{
    static const double masses[] = {2, 1};
    trefoil_operator_options options = action_options(TREFOIL_ACTION_ASQTAD);
    options.mass = 1;
    twin_operator twin = make_smooth_twin(use_thick_row(3, 4), options);
    const int origin[4] = {1, 0, 1, twin.lattice.extent[3] - 1};
    assert_same_results(assert_solves_shifted(&twin, ten_shifts,
                                              reference_random_operand(&twin.reference, 1, 1),
                                              TREFOIL_PARITY_ODD, brief_solver()));
    assert_same_results(solve_propagators(&twin, masses, COUNT(masses), origin, brief_solver()));
}

/* The source hops from the last rank to the first. */
static void a_domain_wall_propagator_and_its_correlators(void)
{
    trefoil_operator_options options = zmobius_options(2);
    options.mass = 1;
    twin_operator twin = make_smooth_twin(use_row(3, least_lattice), options);
    const int origin[4] = {1, 0, 1, twin.lattice.extent[3] - 1};
    assert_same_results(solve_propagator(&twin, origin, brief_solver()));
    assert_action_correlators_match_reference(options, twin.lattice, origin);
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_EACH_DEVICE, each_action_on_rows_of_ranks),
        TEST_ON(ON_EACH_DEVICE, smearing_on_a_square_of_ranks),
        TEST_ON(ON_EACH_DEVICE, one_long_link_outside_u3_keeps_all_reals_on_every_rank),
        TEST_ON(ON_EACH_DEVICE, a_split_extent_of_two_is_named_on_all),
        TEST_ON(ON_EACH_DEVICE, shifts_and_masses),
        TEST_ON(ON_EACH_DEVICE, a_domain_wall_propagator_and_its_correlators),
    };
    return run_on_ranks(cases, COUNT(cases));
}
