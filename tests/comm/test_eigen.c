#include "support/eigenvectors.h"
#include "support/multigrids.h"
#include "usable.h"

#include <math.h>

static twin_operator staggered_twin(reference_lattice lattice)
{
    return make_rough_twin(lattice, action_options(TREFOIL_ACTION_STAGGERED));
}

static void check_spectra(reference_lattice lattice)
{
    const twin_operator twin = staggered_twin(lattice);
    const eigensystem found = assert_finds_lowest(&twin, 4, default_search);
    assert_same_on_all(found.values, 4 * sizeof *found.values);
    assert_finds_laplacian(twin.reference.gauge, 3, 3);
}

static void spectra_match_lapack(void) { for_some_grids(least_lattice, check_spectra); }

static void arnoldi_matches_lapack(void)
{
    const twin_operator twin = staggered_twin(use_row(1, least_lattice));
    assert_finds_end(&twin, TREFOIL_LARGEST_MODULUS, 2, default_search);
}

static void deflated_solves_converge(void)
{
    const twin_operator twin = staggered_twin(use_row(3, least_lattice));
    const reference_spinor b = reference_random_operand(&twin.reference, 2, 1);
    const int plain = assert_solves(&twin, b, default_solver).results->iterations;
    assert_ok(trefoil_deflation_setup(twin.dirac, 16, NULL, NULL));
    assert_at_most(assert_solves(&twin, b, default_solver).results->iterations, plain - 1);

    const twin_operator clover = make_compressed_twin(twin.lattice);
    trefoil_multigrid_options choices = small_multigrid(2);
    choices.coarse_modes = 5;
    set_up(&clover, choices);
    multigrid_solution(&clover);
}

static void one_rank_has_a_bad_start(void)
{
    const twin_operator twin = staggered_twin(use_row(3, least_lattice));
    const reference_spinor start = reference_random_operand(&twin.reference, 1, 1);
    reference_quark_at(start, 0, reference_volume(twin.lattice) - 1)->at[0] = NAN;
    trefoil_eigen_options options = default_search;
    trefoil_eigen_result result;
    options.start = upload_spinor(start);
    assert_fails(agreed(trefoil_eigenvectors(twin.dirac, 2, &options, NULL, NULL, NULL, &result)),
                 TREFOIL_ERROR_NUMERIC, "not finite");
    assert_usable(twin.lattice);
}

/* The limits pass from a refusal, through failures on the way, to success. */
static void one_rank_is_short_of_memory(void)
{
    trefoil_status status = TREFOIL_ERROR_MEMORY;
    int failures = -1;
    for (size_t limit = 32 << 10; status != TREFOIL_OK; limit += limit / 16, failures++) {
        const size_t mark = begin_variant("a limit of %zu", limit);
        trefoil_context_options context = row_options(3);
        if (is_last_rank()) context.memory_limit = limit;
        use_own_context(&context);
        const twin_operator twin = staggered_twin(whole_lattice(&context, least_lattice));
        trefoil_eigen_options options = default_search;
        trefoil_eigen_result result;
        options.max_restarts = 1;
        status = agreed(trefoil_eigenvectors(twin.dirac, 20, &options, NULL, NULL, NULL, &result));
        if (status != TREFOIL_OK) assert_fails(status, TREFOIL_ERROR_MEMORY, "bytes");
        release_since(mark);
    }
    assert_true(failures > 0);
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_EACH_DEVICE, spectra_match_lapack),     TEST_ON(ON_EACH_DEVICE, arnoldi_matches_lapack),
        TEST_ON(ON_EACH_DEVICE, deflated_solves_converge), TEST_ON(ON_EACH_DEVICE, one_rank_has_a_bad_start),
        TEST_ON(ON_PORTABLE, one_rank_is_short_of_memory),
    };
    return run_on_ranks(cases, COUNT(cases));
}
