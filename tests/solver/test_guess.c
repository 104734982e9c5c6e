#include "support/solves.h"

static reference_spinor guess(const twin_operator *twin, reference_spinor b, reference_spinor earlier)
{
    trefoil_spinor *x = upload_spinor(reference_spinor_random(b.lattice, b.columns, 9));
    trefoil_spinor *basis = upload_spinor(earlier);
    assert_ok(trefoil_guess(twin->dirac, x, upload_spinor(b), basis));
    assert_spinors_equal(download_spinor(basis, b.lattice), earlier);
    return download_spinor(x, b.lattice);
}

static reference_spinor image(const twin_operator *twin, reference_spinor x)
{
    return reference_apply(&twin->reference, TREFOIL_PART_FULL, false, x);
}

static reference_spinor combinations(reference_spinor basis, int count)
{
    uint64_t state = 3;
    reference_spinor sums = reference_spinor_zero(basis.lattice, count);
    for (int j = 0; j < count; j++)
        for (int i = 0; i < basis.columns; i++)
            reference_axpy(reference_random(&state), reference_column(basis, i), reference_column(sums, j));
    return sums;
}

static void a_solution_in_the_span_is_found(void)
{
    twin_operator twin = make_clover_twin(uneven_lattice);
    reference_spinor earlier = reference_spinor_random(twin.lattice, 5, 1);
    reference_spinor x = combinations(earlier, 2);
    assert_spinors_near(guess(&twin, image(&twin, x), earlier), x, 1e-12);
}

static void the_residual_is_orthogonal_to_the_images(void)
{
    twin_operator twin = make_clover_twin(small_lattice);
    reference_spinor earlier = reference_spinor_random(twin.lattice, 3, 1);
    reference_spinor b = reference_spinor_random(twin.lattice, 1, 2);
    reference_spinor residual = reference_residual(&twin.reference, guess(&twin, b, earlier), b);
    for (int i = 0; i < earlier.columns; i++) {
        reference_spinor direction = image(&twin, reference_column(earlier, i));
        assert_near(reference_dot(direction, residual), 0,
                    1e-13 * reference_norm(direction) * reference_norm(b));
    }
}

static void dependent_and_zero_columns_do_no_harm(void)
{
    twin_operator twin = make_clover_twin(small_lattice);
    reference_spinor earlier = combinations(reference_spinor_random(twin.lattice, 2, 1), 5);
    reference_axpy(-1, reference_column(earlier, 0), reference_column(earlier, 0));
    reference_spinor x = combinations(earlier, 1);
    assert_spinors_near(guess(&twin, image(&twin, x), earlier), x, 1e-10);
}

/* Solutions along a trajectory differ little, and what they add lies in those differences. */
static void nearly_parallel_columns_all_count(void)
{
    twin_operator twin = make_clover_twin(small_lattice);
    reference_spinor earlier = reference_spinor_scaled(1e-4, reference_spinor_random(twin.lattice, 3, 1));
    reference_spinor common = reference_spinor_random(twin.lattice, 1, 2);
    for (int i = 0; i < earlier.columns; i++) reference_axpy(1, common, reference_column(earlier, i));
    reference_spinor x = combinations(earlier, 1);
    assert_spinors_near(guess(&twin, image(&twin, x), earlier), x, 1e-9);
}

static void nothing_earlier_gives_zero(void)
{
    twin_operator twin = make_clover_twin(small_lattice);
    reference_spinor b = reference_spinor_random(twin.lattice, 2, 2);
    assert_near(reference_norm(guess(&twin, b, reference_spinor_zero(twin.lattice, 0))), 0, 0);
}

int main(void)
{
    const test_case cases[] = {
        TEST(a_solution_in_the_span_is_found),
        TEST(the_residual_is_orthogonal_to_the_images),
        TEST(dependent_and_zero_columns_do_no_harm),
        TEST(nearly_parallel_columns_all_count),
        TEST(nothing_earlier_gives_zero),
    };
    return run_on_backends(cases, COUNT(cases));
}
