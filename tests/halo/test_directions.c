#include "examination.h"

static void check_choices(unsigned on_gpu, reference_lattice lattice)
{
    reference_dirac reference = reference_dirac_create(reference_gauge_create(lattice, ROUGH_LINKS, 1),
                                                       compressed_options(TREFOIL_ACTION_WILSON));
    trial posed = make_trial(&reference, full_operator(TREFOIL_PRECISION_SINGLE), 1);
    examine_with_halos(on_gpu, reference, (trials){&posed, 1}, posed.use.precision);
}

static void each_choice_with_and_without_interior_sites(void)
{
    check_choices(EACH_CHOICE, uneven_lattice);
    check_choices(EACH_CHOICE, (reference_lattice){{4, 8, 4, 4}});
}

static void check_shape(reference_lattice lattice) { check_choices(ONLY_ZT | ONLY_XYZT, lattice); }

static void each_shape(void) { for_each_shape(check_shape); }

/* The buffers of one operator must follow the width of the batch. */
static void batches_grow_and_shrink(void)
{
    static const int batches[] = {1, 12, 0, 5};
    use_forced_halos(HALOS_XYZT, TREFOIL_TRANSPORT_AUTO);
    twin_operator twin = make_rough_twin(small_lattice, compressed_options(TREFOIL_ACTION_WILSON));
    for (int b = 0; b < COUNT(batches); b++)
        assert_matches_reference(&twin, full_operator(TREFOIL_PRECISION_SINGLE), batches[b]);
}

static void a_tuned_kernel(void) { check_choices(ONLY_ZT, tuned_lattice); }

int main(void)
{
    const test_case cases[] = {
        TEST(each_choice_with_and_without_interior_sites),
        TEST(each_shape),
        TEST(batches_grow_and_shrink),
        TEST_ON(ON_TUNED, a_tuned_kernel),
    };
    return run_on_backends(cases, COUNT(cases));
}
