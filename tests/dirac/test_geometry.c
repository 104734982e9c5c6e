#include "support/link_formats.h"

#include <string.h>

static void check_full_and_hop(const twin_operator *twin, trefoil_precision precision)
{
    assert_matches_reference(twin, full_operator(precision), 1);
    assert_matches_reference(twin, (application){TREFOIL_PART_HOP, TREFOIL_PARITY_ODD, true, precision}, 1);
}

/* The reference's site terms do not depend on the phases, so it need not be made again. */
static void check_boundaries(reference_lattice lattice, trefoil_precision precision)
{
    static const double phases[][4] = {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, -1, 3, 2}, {0.5, 1, -0.7, 0}};
    twin_operator twin = make_rough_twin(lattice, action_options(TREFOIL_ACTION_CLOVER));
    for (int p = 0; p < COUNT(phases); p++) {
        size_t mark =
            begin_variant("phases %g %g %g %g", phases[p][0], phases[p][1], phases[p][2], phases[p][3]);
        memcpy(twin.reference.options.phases, phases[p], sizeof phases[p]);
        for_each_link_format(twin, precision, check_full_and_hop);
        release_since(mark);
    }
}

static void check_boundaries_in(trefoil_precision precision)
{
    check_boundaries(small_lattice, precision);
    check_boundaries((reference_lattice){{6, 2, 4, 2}}, precision);
}

static void each_boundary_in_each_link_format(void) { for_each_precision(check_boundaries_in); }

static void check_shape(reference_lattice lattice)
{
    twin_operator twin = make_clover_twin(lattice);
    for (trefoil_precision precision = TREFOIL_PRECISION_DOUBLE; precision <= TREFOIL_PRECISION_HALF;
         precision++)
        check_full_and_hop(&twin, precision);
}

static void each_shape_in_each_precision(void) { for_each_shape(check_shape); }

int main(void)
{
    const test_case cases[] = {TEST(each_boundary_in_each_link_format), TEST(each_shape_in_each_precision)};
    return run_on_backends(cases, COUNT(cases));
}
