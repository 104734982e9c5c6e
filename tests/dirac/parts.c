#include "parts.h"

#include "support/operators.h"

#include <string.h>

static trefoil_precision precision;

static const int link_formats[] = {18, 12, 8};

static bool acts_on(trefoil_part part, trefoil_parity parity)
{
    if (part == TREFOIL_PART_FULL) return parity == TREFOIL_PARITY_BOTH;
    return part < TREFOIL_PART_EVEN_ODD || parity != TREFOIL_PARITY_BOTH;
}

/* The site terms depend on neither, so the reference need not be made again. */
static twin_operator with_storage_and_phases(twin_operator twin, int link_reals, const double phases[4])
{
    twin.reference.options.link_reals = link_reals;
    memmove(twin.reference.options.phases, phases, sizeof twin.reference.options.phases);
    twin.dirac = make_operator(twin.gauge, twin.reference.options);
    return twin;
}

static twin_operator rough_twin(reference_lattice lattice, trefoil_operator_options options)
{
    return make_twin(reference_gauge_create(lattice, ROUGH_LINKS, 1), options);
}

static void check_parts(const twin_operator *twin)
{
    for (trefoil_part part = TREFOIL_PART_FULL; part <= TREFOIL_PART_EVEN_ODD_SYMMETRIC; part++)
        for (trefoil_parity parity = TREFOIL_PARITY_BOTH; parity <= TREFOIL_PARITY_ODD; parity++) {
            if (!acts_on(part, parity)) continue;
            assert_matches_reference(twin, (application){part, parity, false, precision}, 1);
            assert_matches_reference(twin, (application){part, parity, true, precision}, 1);
        }
}

static void for_each_link_format(twin_operator twin, const double phases[4],
                                 void (*check)(const twin_operator *twin))
{
    for (int f = 0; f < COUNT(link_formats); f++) {
        size_t mark = begin_variant("%d reals, phases %g %g %g %g", link_formats[f], phases[0], phases[1],
                                    phases[2], phases[3]);
        twin_operator stored = with_storage_and_phases(twin, link_formats[f], phases);
        int reals = 0;
        assert_ok(trefoil_operator_link_reals(stored.dirac, precision, &reals));
        assert_int_equal(reals, link_formats[f]);
        check(&stored);
        release_since(mark);
    }
}

static void check_action(trefoil_operator_options options)
{
    for_each_link_format(rough_twin(small_lattice, options), options.phases, check_parts);
}

static void each_part_in_each_link_format(void) { for_each_action(check_action); }

static void check_full_and_even_odd(const twin_operator *twin)
{
    assert_matches_reference(twin, full_operator(precision), 1);
    assert_matches_reference(
        twin, (application){TREFOIL_PART_EVEN_ODD_SYMMETRIC, TREFOIL_PARITY_ODD, true, precision}, 1);
}

static void each_boundary_in_each_link_format(void)
{
    static const double phases[][4] = {
        {0, 0, 0, 0}, {0, 0, 0, 1}, {1, -1, 3, 2}, {0.5, 0, 0, 0}, {0.3, 1, -0.7, 0.4}};
    const reference_lattice lattices[] = {small_lattice, {{6, 2, 4, 2}}};
    for (int l = 0; l < COUNT(lattices); l++) {
        twin_operator twin = rough_twin(lattices[l], action_options(TREFOIL_ACTION_CLOVER));
        for (int p = 0; p < COUNT(phases); p++)
            for_each_link_format(twin, phases[p], check_full_and_even_odd);
    }
}

static void check_shape(reference_lattice lattice)
{
    twin_operator twin = make_clover_twin(lattice);
    check_full_and_even_odd(&twin);
}

static void each_shape(void) { for_each_shape(check_shape); }

static void check_columns_alone(const twin_operator *twin, application use, int columns)
{
    size_t mark = begin_variant("part %d, alone and among %d columns", use.part, columns);
    reference_spinor in = reference_spinor_random(twin->lattice, columns, 3);
    reference_spinor together = apply_operator(twin->dirac, use, in);
    for (int j = 0; j < columns; j++)
        assert_spinors_equal(apply_operator(twin->dirac, use, reference_column(in, j)),
                             reference_column(together, j));
    release_since(mark);
}

static void check_batches(trefoil_operator_options options)
{
    static const int batches[] = {2, 5, 12};
    const application even_odd = {TREFOIL_PART_EVEN_ODD, TREFOIL_PARITY_EVEN, false, precision};
    twin_operator twin =
        rough_twin(options.action == TREFOIL_ACTION_WILSON ? uneven_lattice : small_lattice, options);
    for (int b = 0; b < COUNT(batches); b++) {
        assert_matches_reference(&twin, full_operator(precision), batches[b]);
        check_columns_alone(&twin, even_odd, batches[b]);
    }
}

static void batches_act_as_their_columns_do_alone(void) { for_each_action(check_batches); }

static void views_of_one_field_as_input_and_output(void)
{
    twin_operator twin = make_clover_twin(small_lattice);
    trefoil_spinor *whole =
        upload_spinor_as(reference_spinor_random(twin.lattice, 3, 1), precision, TREFOIL_PARITY_BOTH);
    reference_spinor before = download_spinor(whole, twin.lattice);
    assert_ok(trefoil_operator_apply(twin.dirac, TREFOIL_PART_FULL, false, make_view(whole, 1, 1),
                                     make_view(whole, 2, 1)));
    reference_spinor after = download_spinor(whole, twin.lattice);
    assert_spinors_equal(reference_column(after, 0), reference_column(before, 0));
    assert_spinors_near(
        reference_column(after, 1),
        reference_apply(&twin.reference, TREFOIL_PART_FULL, false, reference_column(before, 2)),
        operator_tolerance(precision));
    assert_spinors_equal(reference_column(after, 2), reference_column(before, 2));
}

int run_part_tests(trefoil_precision tested)
{
    precision = tested;
    const test_case cases[] = {
        TEST(each_part_in_each_link_format),
        TEST(each_boundary_in_each_link_format),
        TEST(each_shape),
        TEST(batches_act_as_their_columns_do_alone),
        TEST(views_of_one_field_as_input_and_output),
    };
    return run_on_backends(cases, COUNT(cases));
}
