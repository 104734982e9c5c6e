/* Each kind of grid and block, with the actions and numbers of vectors spread over them. */
#include "algebra.h"

static trefoil_operator_options wilson(void) { return compressed_options(TREFOIL_ACTION_WILSON); }
static trefoil_operator_options clover(void) { return compressed_options(TREFOIL_ACTION_CLOVER); }
static trefoil_operator_options twisted(void) { return compressed_options(TREFOIL_ACTION_TWISTED); }

static void even_coarse_extents_with_many_vectors(void)
{
    assert_algebra(small_lattice, clover(), (coarsening){2, {{2, 2, 2, 2}}, {24}});
}

static void coarse_extents_of_three_and_one(void)
{
    assert_algebra((reference_lattice){{6, 4, 2, 2}}, wilson(), (coarsening){2, {{2, 2, 2, 1}}, {12}});
}

static void blocks_with_odd_extents(void)
{
    assert_algebra((reference_lattice){{6, 2, 6, 2}}, twisted(),
                   (coarsening){3, {{3, 1, 1, 1}, {1, 1, 3, 1}}, {8, 8}});
}

static void a_level_below_one_with_odd_extents(void)
{
    assert_algebra((reference_lattice){{6, 2, 2, 6}}, clover(),
                   (coarsening){3, {{2, 1, 1, 2}, {3, 1, 2, 1}}, {8, 4}});
}

static void blocks_of_one_site(void)
{
    assert_algebra(tiny_lattice, twisted(), (coarsening){3, {{1, 1, 1, 1}, {1, 1, 1, 1}}, {4, 4}});
}

/* Each level has more vectors than the one above. */
static void four_levels_down_to_one_site(void)
{
    assert_algebra(small_lattice, twisted(),
                   (coarsening){4, {{1, 2, 1, 2}, {2, 1, 2, 1}, {2, 2, 2, 2}}, {4, 8, 12}});
}

static void check_boundary(trefoil_operator_options action)
{
    assert_algebra(tiny_lattice, action, (coarsening){2, {{2, 1, 1, 2}}, {4}});
}

/* A block that spans the lattice holds its own boundary. */
static void each_boundary(void) { for_each_boundary(clover(), check_boundary); }

static void twisted_quarks_without_a_clover_term(void)
{
    trefoil_operator_options action = twisted();
    action.csw = 0;
    check_boundary(action);
}

static void only_the_coarsest_level_has_the_larger_twist(void)
{
    trefoil_multigrid_options options = small_multigrid(3);
    options.coarse_twist = 3;
    twin_hierarchy built = make_hierarchy(make_rough_twin(tiny_lattice, twisted()), options,
                                          reference_spinor_random(tiny_lattice, options.null_vectors[0], 3));
    for (int round = 0; round < 2; round++) {
        trefoil_operator_options action = built.twin.reference.options;
        action.mu *= options.coarse_twist;
        const reference_dirac coarsest = reference_dirac_create(built.twin.reference.gauge, action);
        assert_is_galerkin(&built, 1, &built.twin.reference);
        assert_is_galerkin(&built, 2, &coarsest);
        change_hierarchy(&built, action.mass, -0.1);
    }
}

int main(void)
{
    const test_case cases[] = {
        TEST(even_coarse_extents_with_many_vectors),
        TEST_ON(ON_NARROW, coarse_extents_of_three_and_one),
        TEST_ON(ON_NARROW, blocks_with_odd_extents),
        TEST_ON(ON_NARROW, a_level_below_one_with_odd_extents),
        TEST_ON(ON_NARROW, blocks_of_one_site),
        TEST(four_levels_down_to_one_site),
        TEST_ON(ON_EACH_DEVICE, each_boundary),
        TEST_ON(ON_EACH_DEVICE, twisted_quarks_without_a_clover_term),
        TEST_ON(ON_EACH_DEVICE, only_the_coarsest_level_has_the_larger_twist),
    };
    return run_on_backends(cases, COUNT(cases));
}
