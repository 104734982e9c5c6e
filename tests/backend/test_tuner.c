/* Only an empty or damaged cache makes sure that the tuner runs. */

#include "cache_folder.h"
#include "support/operators.h"
#include "workloads.h"

/* The output lies between other columns, and the update would show if it were made more than once. */
static unsigned long hop_and_update(void)
{
    const double complex factor = 0.5;
    twin_operator twin = make_rough_twin(uneven_lattice, action_options(TREFOIL_ACTION_WILSON));
    reference_spinor expected = reference_spinor_random(twin.lattice, 3, 1);
    trefoil_spinor *whole = upload_spinor(expected);
    assert_ok(trefoil_operator_apply(twin.dirac, TREFOIL_PART_HOP, false, make_view(whole, 1, 1),
                                     make_view(whole, 0, 1)));
    assert_ok(trefoil_spinor_axpy((const double *)&factor, make_view(whole, 1, 1), make_view(whole, 2, 1)));

    reference_spinor hopped =
        reference_apply(&twin.reference, TREFOIL_PART_HOP, false, reference_column(expected, 0));
    reference_spinor found = download_spinor(whole, twin.lattice);
    double tolerance = operator_tolerance(TREFOIL_PRECISION_DOUBLE);
    assert_spinors_equal(reference_column(found, 0), reference_column(expected, 0));
    assert_spinors_near(reference_column(found, 1), hopped, tolerance);
    assert_spinors_near(reference_column(found, 2),
                        reference_spinor_sum(reference_column(expected, 2), factor, hopped), tolerance);
    assert_near(gauge_distance(download_gauge(twin.gauge), twin.reference.gauge), 0, 0);
    return spinor_checksum(0, found);
}

static void the_tuner_leaves_data_alone_and_survives_damage(void)
{
    trefoil_context_options options = with_empty_cache();
    unsigned long first = workload_with(hop_and_update, options);
    assert_int_equal(workload_with(hop_and_update, options), first);
    for_each_cache_file(options.cache, flip_a_bit);
    assert_int_equal(workload_with(hop_and_update, options), first);
}

int main(void)
{
    const test_case cases[] = {TEST_ON(ON_TUNED, the_tuner_leaves_data_alone_and_survives_damage)};
    return run_on_backends(cases, COUNT(cases));
}
