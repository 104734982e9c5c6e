#include "forcing.h"
#include "support/operators.h"

typedef struct {
    reference_dirac reference;
    trial posed;
} examination;

static examination prepare(reference_lattice lattice, int columns)
{
    reference_dirac reference = reference_dirac_create(reference_gauge_create(lattice, ROUGH_LINKS, 1),
                                                       compressed_options(TREFOIL_ACTION_WILSON));
    return (examination){reference, make_trial(&reference, full_operator(TREFOIL_PRECISION_SINGLE), columns)};
}

static void examine(const void *subject)
{
    const examination *exam = subject;
    assert_passes_trial(make_operator(upload_gauge(exam->reference.gauge), exam->reference.options),
                        exam->posed);
}

static void each_choice_with_and_without_interior_sites(void)
{
    const reference_lattice lattices[] = {uneven_lattice, {{4, 8, 4, 4}}};
    for (int l = 0; l < COUNT(lattices); l++) {
        examination exam = prepare(lattices[l], 1);
        for_each_halo_choice(EACH_CHOICE, examine, &exam);
    }
}

static void check_shape(reference_lattice lattice)
{
    examination exam = prepare(lattice, 1);
    for_each_halo_choice(ONLY_ZT | ONLY_XYZT, examine, &exam);
}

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

static void a_tuned_kernel(void)
{
    examination exam = prepare(tuned_lattice, 1);
    for_each_halo_choice(ONLY_ZT, examine, &exam);
}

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
