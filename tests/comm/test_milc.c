#include "compat/calls.h"
#include "grids.h"

static void check_calls(reference_lattice lattice)
{
    use_milc_session(lattice, shared_options().communicator);
    assert_follows_changed_links(lattice);
    assert_inverts(general_links(lattice, 1), TREFOIL_PARITY_ODD, FLOATS);
    assert_inverts_for_offsets(general_links(lattice, 1), TREFOIL_PARITY_EVEN);
    assert_smears_for_hisq(lattice, DOUBLES);
    assert_inverts_clover(reference_gauge_create(lattice, SMOOTH_LINKS, 1), 0.1, 1.5, DOUBLES);
    assert_measures(lattice, DOUBLES);
}

/* Four ranks lie in a square, where their order matters. */
static void milc_keeps_its_own_grid(void)
{
    trefoil_context_options options = row_options(3);
    options.grid[0] = 2;
    options.grid[3] /= 2;
    use_own_context(&options);
    check_calls(whole_lattice(&options, (reference_lattice){{4, 2, 2, 4}}));
}

int main(void)
{
    const test_case cases[] = {TEST_ON(ON_EACH_DEVICE, milc_keeps_its_own_grid)};
    return run_on_ranks(cases, COUNT(cases));
}
