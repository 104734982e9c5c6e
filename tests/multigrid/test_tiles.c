/* Dense products on tensor cores, against the plain ones, which test_algebra.c holds against the reference.
 */
#include "algebra.h"
#include "halo/forcing.h"

typedef field linear_map(level *self, field in);

static void assert_tiles_agree(linear_map *map, level *self, field in)
{
    self->space->may_tile = false;
    const field plain = map(self, in);
    self->space->may_tile = true;
    assert_vectors_near(map(self, in), plain, 5e-5);
}

static void check_products(coarsening plan, int columns)
{
    const size_t mark = begin_variant("%d vectors and %d columns", plan.vectors[0], columns);
    const twin_hierarchy built =
        make_hierarchy(make_rough_twin(small_lattice, action_options(TREFOIL_ACTION_CLOVER)),
                       options_for(plan), reference_spinor_random(small_lattice, plan.vectors[0], 3));
    assert_is_galerkin(&built, 1, &built.twin.reference);
    const reference_spinor noise = reference_spinor_random(small_lattice, columns, 4);
    assert_tiles_agree(restricted, level_of(&built, 0), brought_down(&built, 0, noise));
    assert_tiles_agree(prolonged, level_of(&built, 0), brought_down(&built, 1, noise));
    assert_tiles_agree(applied, level_of(&built, 1), brought_down(&built, 1, noise));
    release_since(mark);
}

/* With 24 vectors, a row of the prolongator ends within a tile. */
static void tiles_give_the_plain_products(void)
{
    check_products((coarsening){2, {{2, 2, 2, 2}}, {24}}, 12);
    check_products((coarsening){2, {{2, 2, 2, 2}}, {16}}, 4);
}

static void tiles_read_halos(void)
{
    use_forced_halos(HALOS_ZT, TREFOIL_TRANSPORT_AUTO);
    check_products((coarsening){2, {{2, 2, 2, 2}}, {8}}, 8);
}

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_WIDE, tiles_give_the_plain_products),
        TEST_ON(ON_WIDE, tiles_read_halos),
    };
    return run_on_backends(cases, COUNT(cases));
}
