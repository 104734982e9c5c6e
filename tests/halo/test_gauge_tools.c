#include "forcing.h"
#include "support/gauge_tools.h"

static void check(int directions, reference_lattice lattice)
{
    size_t mark = begin_variant("halos %d", directions);
    use_forced_halos(directions, TREFOIL_TRANSPORT_AUTO);
    assert_tools_ignore_the_grid(lattice);
    release_since(mark);
}

static void halos_in_all_directions(void) { check(HALOS_XYZT, tiny_lattice); }

static void halos_in_some_directions(void) { check(HALOS_ZT, fitting_lattice()); }

int main(void)
{
    const test_case cases[] = {TEST_ON(ON_EACH_DEVICE, halos_in_all_directions),
                               TEST(halos_in_some_directions)};
    return run_on_backends(cases, COUNT(cases));
}
