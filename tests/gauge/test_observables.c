#include "support/measurements.h"

#include <math.h>

static void a_new_field_is_the_unit_field(void)
{
    trefoil_gauge *gauge = make_gauge(uneven_lattice);
    assert_near(gauge_distance(download_gauge(gauge), reference_gauge_create(uneven_lattice, UNIT_LINKS, 0)),
                0, 0);
    assert_observables(gauge, 1, 1, 1);
    assert_null(trefoil_gauge_file_info(gauge));
}

static void check_shape(reference_lattice lattice)
{
    assert_observables_match_reference(reference_gauge_create(lattice, SMOOTH_LINKS, 1));
}

static void each_shape_matches_the_reference(void) { for_each_shape(check_shape); }

static void links_are_used_as_stored(void)
{
    uint64_t state = 1;
    reference_gauge links = reference_gauge_create(small_lattice, SMOOTH_LINKS, 1);
    for (int site = 0; site < reference_volume(links.lattice); site++)
        links.links[site][site % 4] = reference_colour_noise(&state);
    assert_observables_match_reference(links);
}

static void closed_loops_are_gauge_invariant(void)
{
    reference_gauge links = reference_gauge_create(uneven_lattice, SMOOTH_LINKS, 1);
    reference_gauge rotated = reference_gauge_rotated(links, reference_rotation_create(links.lattice, 2));
    assert_observables(upload_gauge(rotated), reference_plaquette(links), reference_link_trace(rotated),
                       reference_polyakov(links));
}

static void a_centre_element_turns_the_polyakov_loop(void)
{
    double complex centre = cexp(2 * M_PI / 3 * I);
    reference_gauge links = reference_gauge_create(small_lattice, UNIT_LINKS, 0);
    for (int site = 0; site < reference_volume(links.lattice); site++)
        if (reference_coordinate(links.lattice, site, 3) == 2)
            links.links[site][3] = reference_colour_scaled(centre, links.links[site][3]);
    assert_observables(upload_gauge(links), 1, (15 + creal(centre)) / 16, centre);
}

int main(void)
{
    const test_case cases[] = {
        TEST(a_new_field_is_the_unit_field),
        TEST(each_shape_matches_the_reference),
        TEST(links_are_used_as_stored),
        TEST(closed_loops_are_gauge_invariant),
        TEST(a_centre_element_turns_the_polyakov_loop),
    };
    return run_on_backends(cases, COUNT(cases));
}
