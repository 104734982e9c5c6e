/* Links that compression would spoil, and links that change under an operator. */

#include "support/operators.h"

#include <math.h>

static void assert_acts_as_stored(reference_gauge links)
{
    trefoil_operator_options options = action_options(TREFOIL_ACTION_CLOVER);
    twin_operator twin = make_twin(links, options);
    for (options.link_reals = 8; options.link_reals <= 12; options.link_reals += 4) {
        size_t mark = begin_variant("%d reals asked for", options.link_reals);
        twin.dirac = make_operator(twin.gauge, options);
        for (trefoil_precision precision = TREFOIL_PRECISION_DOUBLE; precision <= TREFOIL_PRECISION_HALF;
             precision++)
            assert_matches_reference(&twin, full_operator(precision), 1);
        release_since(mark);
    }
}

static int fewest_reals(reference_gauge links, trefoil_precision precision)
{
    trefoil_operator_options options = action_options(TREFOIL_ACTION_WILSON);
    options.link_reals = 8;
    int reals = 0;
    assert_ok(trefoil_operator_link_reals(make_operator(upload_gauge(links), options), precision, 1, &reals));
    return reals;
}

static void assert_never_compressed(reference_gauge links)
{
    assert_acts_as_stored(links);
    for (trefoil_precision precision = TREFOIL_PRECISION_DOUBLE; precision <= TREFOIL_PRECISION_HALF;
         precision++)
        assert_int_equal(fewest_reals(links, precision), 18);
}

static reference_gauge rough_links(void) { return reference_gauge_create(small_lattice, ROUGH_LINKS, 1); }

static reference_gauge scaled_links(double complex factor)
{
    reference_gauge gauge = rough_links();
    for (int site = 0; site < reference_volume(gauge.lattice); site++)
        for (int mu = 0; mu < 4; mu++)
            gauge.links[site][mu] = reference_colour_scaled(factor, gauge.links[site][mu]);
    return gauge;
}

static void unit_and_nearly_unit_links(void)
{
    static const double roughnesses[] = {UNIT_LINKS, 1e-12, 1e-7, 1e-4, 1e-2};
    for (int r = 0; r < COUNT(roughnesses); r++) {
        size_t mark = begin_variant("roughness %g", roughnesses[r]);
        reference_gauge links = reference_gauge_create(small_lattice, roughnesses[r], 1);
        assert_acts_as_stored(links);
        assert_in_range(fewest_reals(links, TREFOIL_PRECISION_DOUBLE), 8, 12);
        release_since(mark);
    }
}

static void links_with_exact_zeros(void)
{
    const reference_colour cycle = {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}};
    const reference_colour diagonal = {{{I, 0, 0}, {0, I, 0}, {0, 0, -1}}};
    reference_gauge gauge = rough_links();
    gauge.links[3][0] = cycle;
    gauge.links[70][1] = reference_colour_adjoint(cycle);
    gauge.links[201][3] = diagonal;
    assert_acts_as_stored(gauge);
}

static void scaled_up_links(void)
{
    assert_never_compressed(scaled_links(1.01));
    assert_never_compressed(scaled_links(1.4));
}

static void u3_links(void)
{
    assert_never_compressed(scaled_links(cexp(0.4 * I)));
    assert_never_compressed(scaled_links(-1));
}

static void one_link_of_determinant_minus_one(void)
{
    reference_gauge gauge = rough_links();
    reference_colour *last = &gauge.links[reference_volume(gauge.lattice) - 1][3];
    *last = reference_colour_scaled(-1, *last);
    assert_never_compressed(gauge);
}

static void zero_links_at_an_open_boundary(void)
{
    reference_gauge gauge = rough_links();
    for (int site = 0; site < reference_volume(gauge.lattice); site++)
        if (reference_coordinate(gauge.lattice, site, 3) == gauge.lattice.extent[3] - 1)
            gauge.links[site][3] = (reference_colour){0};
    assert_acts_as_stored(gauge);
    assert_acts_as_stored(scaled_links(0));
}

static void links_from_a_single_precision_file(void)
{
    reference_gauge gauge = rough_links();
    double *reals = (double *)gauge.links;
    for (int i = 0; i < 72 * reference_volume(gauge.lattice); i++) reals[i] = (float)reals[i];
    assert_acts_as_stored(gauge);
    assert_int_equal(fewest_reals(gauge, TREFOIL_PRECISION_DOUBLE), 18);
    assert_in_range(fewest_reals(gauge, TREFOIL_PRECISION_SINGLE), 8, 12);
    assert_int_equal(fewest_reals(gauge, TREFOIL_PRECISION_HALF), 8);
}

static void assert_as_if_new(trefoil_operator *dirac, const trefoil_gauge *gauge,
                             trefoil_operator_options options)
{
    trefoil_operator *fresh = make_operator(upload_gauge(download_gauge(gauge)), options);
    reference_spinor in = reference_spinor_random(small_lattice, 1, 2);
    for (trefoil_precision precision = TREFOIL_PRECISION_DOUBLE; precision <= TREFOIL_PRECISION_HALF;
         precision++) {
        application use = {TREFOIL_PART_EVEN_ODD, TREFOIL_PARITY_EVEN, false, precision};
        assert_spinors_equal(apply_operator(dirac, use, in), apply_operator(fresh, use, in));
    }
}

static void operators_follow_their_links(void)
{
    trefoil_operator_options options = action_options(TREFOIL_ACTION_CLOVER);
    trefoil_gauge *gauge = upload_gauge(rough_links());
    trefoil_operator *dirac = make_operator(gauge, options);
    assert_as_if_new(dirac, gauge, options);
    assert_ok(trefoil_gauge_import(gauge, scaled_links(1.01).links, NULL));
    assert_as_if_new(dirac, gauge, options);
    assert_ok(trefoil_gauge_randomize(gauge, 1));
    assert_as_if_new(dirac, gauge, options);
    assert_ok(trefoil_gauge_heatbath(gauge, NULL));
    assert_as_if_new(dirac, gauge, options);
}

static void operators_never_change_their_links(void)
{
    twin_operator twin = make_clover_twin(small_lattice);
    assert_matches_reference(&twin, full_operator(TREFOIL_PRECISION_DOUBLE), 1);
    assert_near(gauge_distance(download_gauge(twin.gauge), twin.reference.gauge), 0, 0);
}

/* The error may come when the operator is made, or only when the inverse is needed. */
static void check_singular(trefoil_operator_options options)
{
    options.mass = -4;
    trefoil_operator *dirac = NULL;
    trefoil_status status = trefoil_operator_create(make_gauge(small_lattice), &options, &dirac);
    keep_operator(dirac);
    if (status == TREFOIL_OK)
        status = trefoil_operator_apply(dirac, TREFOIL_PART_SITE_INVERSE, false,
                                        make_spinor(small_lattice, 1), make_spinor(small_lattice, 1));
    assert_fails(status, TREFOIL_ERROR_NUMERIC, "singular");
}

static void a_singular_site_term_is_an_error(void) { for_each_action(check_singular); }

/* Without its mass the clover term has a zero trace, and eigenvalues of both signs. */
static void an_indefinite_site_term_is_inverted(void)
{
    trefoil_operator_options options = action_options(TREFOIL_ACTION_CLOVER);
    options.mass = -4;
    trefoil_operator *dirac = make_operator(upload_gauge(rough_links()), options);
    reference_spinor in = reference_spinor_random(small_lattice, 1, 2);
    application use = {TREFOIL_PART_SITE_INVERSE, TREFOIL_PARITY_BOTH, false, TREFOIL_PRECISION_DOUBLE};
    reference_spinor divided = apply_operator(dirac, use, in);
    use.part = TREFOIL_PART_SITE;
    assert_spinors_near(apply_operator(dirac, use, divided), in, 1e-10);
}

int main(void)
{
    const test_case cases[] = {
        TEST(unit_and_nearly_unit_links),
        TEST(links_with_exact_zeros),
        TEST(scaled_up_links),
        TEST(u3_links),
        TEST(one_link_of_determinant_minus_one),
        TEST(zero_links_at_an_open_boundary),
        TEST(links_from_a_single_precision_file),
        TEST(operators_follow_their_links),
        TEST(operators_never_change_their_links),
        TEST(a_singular_site_term_is_an_error),
        TEST(an_indefinite_site_term_is_inverted),
    };
    return run_on_backends(cases, COUNT(cases));
}
