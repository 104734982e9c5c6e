/* Properties that hold whatever the reference's operator says. */

#include "support/operators.h"

#include <math.h>

static const double tolerance = 1e-14;

static reference_spinor apply_full(trefoil_operator *dirac, bool adjoint, reference_spinor in)
{
    application use = full_operator(TREFOIL_PRECISION_DOUBLE);
    use.adjoint = adjoint;
    return apply_operator(dirac, use, in);
}

static reference_spinor plane_wave(reference_lattice lattice, const double momentum[4])
{
    reference_spinor wave = reference_spinor_random(lattice, 1, 1);
    reference_quark amplitude = wave.quarks[0];
    for (int site = 0; site < reference_volume(lattice); site++) {
        double complex phase = 1;
        for (int mu = 0; mu < 4; mu++)
            phase *= cexp(momentum[mu] * reference_coordinate(lattice, site, mu) * I);
        for (int i = 0; i < 12; i++) wave.quarks[site].at[i] = phase * amplitude.at[i];
    }
    return wave;
}

/* m + sum (1 - cos p) + i sum gamma sin p */
static reference_spin free_operator(double mass, const double momentum[4])
{
    reference_spin sum = reference_spin_sum((reference_spin){0}, mass, reference_spin_unit);
    for (int mu = 0; mu < 4; mu++) {
        sum = reference_spin_sum(sum, 1 - cos(momentum[mu]), reference_spin_unit);
        sum = reference_spin_sum(sum, sin(momentum[mu]) * I, reference_gamma[mu]);
    }
    return sum;
}

static void check_plane_waves(trefoil_operator_options options)
{
    static const int modes[][4] = {{0, 0, 0, 0}, {1, 0, 0, 0}, {2, -1, 1, 3}};
    trefoil_operator *dirac = make_operator(make_gauge(uneven_lattice), options);
    for (int m = 0; m < COUNT(modes); m++) {
        double momentum[4];
        for (int mu = 0; mu < 4; mu++)
            momentum[mu] = M_PI * (2 * modes[m][mu] + options.phases[mu]) / uneven_lattice.extent[mu];
        reference_spinor wave = plane_wave(uneven_lattice, momentum);
        assert_spinors_near(apply_full(dirac, false, wave),
                            reference_spinor_times(free_operator(options.mass, momentum), wave), tolerance);
    }
}

static void plane_waves_diagonalise_the_free_operator(void) { for_each_action(check_plane_waves); }

static trefoil_operator *rough_operator(trefoil_operator_options options)
{
    return make_operator(upload_gauge(reference_gauge_create(small_lattice, ROUGH_LINKS, 1)), options);
}

static void check_covariance(trefoil_operator_options options)
{
    reference_gauge links = reference_gauge_create(small_lattice, SMOOTH_LINKS, 1);
    const reference_colour *rotation = reference_rotation_create(links.lattice, 2);
    trefoil_operator *plain = make_operator(upload_gauge(links), options);
    trefoil_operator *rotated =
        make_operator(upload_gauge(reference_gauge_rotated(links, rotation)), options);
    reference_spinor in = reference_spinor_random(links.lattice, 1, 3);
    assert_spinors_near(apply_full(rotated, false, reference_spinor_rotated(in, rotation)),
                        reference_spinor_rotated(apply_full(plain, false, in), rotation), tolerance);
}

static void operators_are_gauge_covariant(void) { for_each_action(check_covariance); }

static void check_gamma5(trefoil_operator_options options)
{
    trefoil_operator *dirac = rough_operator(options);
    reference_spinor in = reference_spinor_random(small_lattice, 1, 3);
    reference_spinor middle = apply_full(dirac, false, reference_spinor_times(reference_gamma5(), in));
    assert_spinors_near(reference_spinor_times(reference_gamma5(), middle), apply_full(dirac, true, in),
                        tolerance);
}

static void operators_are_gamma5_hermitian(void) { for_each_action(check_gamma5); }

static void check_adjoints(trefoil_operator_options options)
{
    trefoil_operator *dirac = rough_operator(options);
    reference_spinor x = reference_spinor_random(small_lattice, 1, 3);
    reference_spinor y = reference_spinor_random(small_lattice, 1, 4);
    for (trefoil_part part = TREFOIL_PART_FULL; part <= TREFOIL_PART_EVEN_ODD_SYMMETRIC; part++) {
        trefoil_parity parity = part < TREFOIL_PART_EVEN_ODD ? TREFOIL_PARITY_BOTH : TREFOIL_PARITY_EVEN;
        reference_spinor right =
            apply_operator(dirac, (application){part, parity, false, TREFOIL_PRECISION_DOUBLE}, y);
        reference_spinor left =
            apply_operator(dirac, (application){part, parity, true, TREFOIL_PRECISION_DOUBLE}, x);
        assert_near(reference_dot(x, right), reference_dot(left, y),
                    tolerance * reference_norm(x) * reference_norm(right));
    }
}

static void each_adjoint_is_the_adjoint(void) { for_each_action(check_adjoints); }

int main(void)
{
    const test_case cases[] = {
        TEST(plane_waves_diagonalise_the_free_operator),
        TEST(operators_are_gauge_covariant),
        TEST(operators_are_gamma5_hermitian),
        TEST(each_adjoint_is_the_adjoint),
    };
    return run_on_backends(cases, COUNT(cases));
}
