#include "support/operators.h"

static void for_each_batch(trefoil_operator_options options,
                           void (*check)(const twin_operator *twin, application use, int columns))
{
    static const int batches[] = {2, 5, 12};
    const reference_lattice narrow_lattice = {{6, 4, 2, 2}};
    bool is_wilson = options.action == TREFOIL_ACTION_WILSON;
    twin_operator twin = make_rough_twin(is_wilson ? narrow_lattice : small_lattice, options);
    for (trefoil_precision precision = TREFOIL_PRECISION_DOUBLE; precision <= TREFOIL_PRECISION_HALF;
         precision++) {
        application even_odd = {TREFOIL_PART_EVEN_ODD, TREFOIL_PARITY_EVEN, false, precision};
        for (int b = 0; b < COUNT(batches); b++)
            check(&twin, is_wilson ? full_operator(precision) : even_odd, batches[b]);
    }
}

static void check_against_reference(trefoil_operator_options options)
{
    for_each_batch(options, assert_matches_reference);
}

static void batches_match_the_reference(void) { for_each_action(check_against_reference); }

static void check_columns_alone(const twin_operator *twin, application use, int columns)
{
    size_t mark = begin_variant("%d columns in %s", columns, precision_name(use.precision));
    reference_spinor in = reference_spinor_random(twin->lattice, columns, 3);
    reference_spinor together = apply_operator(twin->dirac, use, in);
    for (int j = 0; j < columns; j++)
        assert_spinors_equal(apply_operator(twin->dirac, use, reference_column(in, j)),
                             reference_column(together, j));
    release_since(mark);
}

static void check_bits(trefoil_operator_options options)
{
    options.link_reals = 12;
    for_each_batch(options, check_columns_alone);
}

static void batches_act_as_their_columns_do_alone(void) { for_each_action(check_bits); }

static void check_views(trefoil_precision precision)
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

static void input_and_output_may_be_views_of_one_field(void) { for_each_precision(check_views); }

int main(void)
{
    const test_case cases[] = {
        TEST(batches_match_the_reference),
        TEST(batches_act_as_their_columns_do_alone),
        TEST(input_and_output_may_be_views_of_one_field),
    };
    return run_on_backends(cases, COUNT(cases));
}
