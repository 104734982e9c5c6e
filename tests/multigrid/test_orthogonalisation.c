/* Gram-Schmidt within aggregates, on the lattice and on a coarse level. */
#include "algebra.h"

#include <math.h>

enum { VECTORS = 8 };

static const reference_lattice test_lattice = {{4, 2, 2, 4}};
static const coarsening plan = {3, {{2, 1, 1, 2}, {2, 1, 1, 2}}, {VECTORS, VECTORS}};

static twin_hierarchy hierarchy_from(reference_spinor vectors, int passes)
{
    trefoil_multigrid_options options = options_for(plan);
    options.gram_schmidt_passes = passes;
    return make_hierarchy(make_rough_twin(test_lattice, compressed_options(TREFOIL_ACTION_CLOVER)), options,
                          vectors);
}

/* One vector, with that much noise of its own in each column. */
static reference_spinor crowded_vectors(double spread)
{
    const reference_spinor vectors =
        reference_spinor_scaled(spread, reference_spinor_random(test_lattice, VECTORS, 5));
    for (int j = 0; j < VECTORS; j++)
        reference_axpy(1, reference_spinor_random(test_lattice, 1, 6), reference_column(vectors, j));
    return vectors;
}

static void check_spread(double spread, int passes)
{
    const size_t mark = begin_variant("a spread of %g in %d passes", spread, passes);
    const twin_hierarchy built = hierarchy_from(reference_spinor_random(test_lattice, VECTORS, 3), passes);
    for (int depth = 1; depth >= 0; depth--) {
        level *above = level_of(&built, depth);
        const double sites = above->next->grid.lattice.global_sites;
        assert_transfer_keeps(above, brought_down(&built, depth, crowded_vectors(spread)), passes);
        assert_restriction_undoes_prolongation(&built, depth + 1);
        const double *weights = entry_weights(above);
        for (int j = 0; j < 2 * VECTORS; j++) assert_near(weights[j], sites, MATRIX_TOLERANCE * sites);
    }
    release_since(mark);
}

/* The least spread is a hundred roundings of single precision, where one plain pass would not do. */
static void nearly_dependent_vectors_are_told_apart(void)
{
    static const double spreads[] = {1, 2e-2, 1e-5};
    for (int s = 0; s < COUNT(spreads); s++)
        for (int passes = 1; passes <= 2; passes++) check_spread(spreads[s], passes);
}

/* The kernel works in place, so the tuner's trials must not reach the vectors. */
static void tuning_the_order_of_blocks_spoils_nothing(void) { check_spread(2e-2, 1); }

/* Column 2 repeats column 0, column 5 is a multiple of column 1, and column 6 is zero. */
static reference_spinor dependent_vectors(void)
{
    const reference_spinor vectors = reference_spinor_zero(test_lattice, VECTORS);
    static const struct {
        uint64_t seed;
        double factor;
    } columns[VECTORS] = {{11, 1}, {12, 1}, {11, 1}, {13, 1}, {14, 1}, {12, -2}, {15, 0}, {16, 1}};
    for (int j = 0; j < VECTORS; j++)
        reference_axpy(columns[j].factor, reference_spinor_random(test_lattice, 1, columns[j].seed),
                       reference_column(vectors, j));
    return vectors;
}

/* What rounding leaves of a dependent vector may be dropped, or made into a whole one, in each aggregate. */
static void assert_whole_or_dropped(level *above)
{
    const double *weights = entry_weights(above), sites = above->next->grid.lattice.global_sites;
    for (int j = 0; j < 2 * VECTORS; j++) {
        const int column = j % VECTORS;
        const double expected = column == 6 ? 0 : column == 2 || column == 5 ? round(weights[j]) : sites;
        assert_near(weights[j], expected, MATRIX_TOLERANCE * sites);
    }
}

static void dependent_vectors_leave_sound_levels(void)
{
    for (int passes = 1; passes <= 2; passes++) {
        const size_t mark = begin_variant("%d passes", passes);
        twin_hierarchy built = hierarchy_from(dependent_vectors(), passes);
        assert_whole_or_dropped(level_of(&built, 0));
        for (int round = 0; round < 2; round++) {
            for (int depth = 1; depth < plan.levels; depth++) {
                assert_restriction_undoes_prolongation(&built, depth);
                assert_is_galerkin(&built, depth, &built.twin.reference);
                assert_site_term_is_inverted(&built, depth);
            }
            change_hierarchy(&built, 0.299, 0);
        }
        release_since(mark);
    }
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_NARROW, nearly_dependent_vectors_are_told_apart),
        TEST_ON(ON_TUNED, tuning_the_order_of_blocks_spoils_nothing),
        TEST_ON(ON_NARROW, dependent_vectors_leave_sound_levels),
    };
    return run_on_backends(cases, COUNT(cases));
}
