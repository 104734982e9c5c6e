#include "support/eigenvectors.h"

#include "reference/laplacian.h"

#include <math.h>

static const double ROUNDING = 2e-12, TOLERANCE = 1e-10;

static eigensystem make_room(int entries)
{
    return (eigensystem){.values = kept_memory(entries, sizeof(double[2])),
                         .residuals = kept_memory(entries, sizeof(double))};
}

static void release_spinor(void *spinor) { trefoil_spinor_destroy(spinor); }

static void take_vectors(eigensystem *found, reference_lattice lattice)
{
    found->vectors = download_spinor(keep(found->spinor, release_spinor), lattice);
}

static void assert_residual(reference_spinor vector, reference_spinor image, double complex value,
                            double reported)
{
    assert_near(reference_norm(vector), 1, ROUNDING);
    assert_near(reference_norm(reference_spinor_sum(image, -value, vector)), reported, ROUNDING);
}

static void assert_true_report(reference_spinor vectors, reference_spinor images, const double *values,
                               const double *residuals)
{
    for (int j = 0; j < vectors.columns; j++) {
        assert_residual(reference_column(vectors, j), reference_column(images, j), values[j], residuals[j]);
        if (j) assert_at_most(values[j - 1], values[j]);
        for (int i = 0; i < j; i++)
            assert_near(reference_dot(reference_column(vectors, i), reference_column(vectors, j)), 0,
                        TOLERANCE);
    }
}

eigensystem find_eigenvectors(const twin_operator *twin, int count, trefoil_eigen_options options)
{
    eigensystem found = make_room(count);
    assert_ok(trefoil_eigenvectors(twin->dirac, count, &options, &found.spinor, found.values, found.residuals,
                                   &found.result));
    take_vectors(&found, twin->lattice);
    assert_true_report(
        found.vectors,
        reference_apply_on(&twin->reference, TREFOIL_PART_NORMAL, options.parity, false, found.vectors),
        found.values, found.residuals);
    return found;
}

static reference_spinor on_slice(reference_spinor x, int slice)
{
    const reference_spinor part = reference_zero_like(x);
    for (int j = 0; j < x.columns; j++)
        for (int site = 0; site < reference_volume(x.lattice); site++)
            if (reference_coordinate(x.lattice, site, 3) == slice)
                *reference_quark_at(part, j, site) = *reference_quark_at(x, j, site);
    return part;
}

eigensystem find_laplacian_eigenvectors(reference_gauge links, int directions, int count,
                                        trefoil_eigen_options options)
{
    const int slices = links.lattice.extent[3];
    eigensystem found = make_room(slices * count);
    assert_ok(trefoil_laplacian_eigenvectors(upload_gauge(links), directions, count, &options, &found.spinor,
                                             found.values, found.residuals, &found.result));
    take_vectors(&found, links.lattice);
    const reference_spinor images =
        reference_laplacian(links, directions, (const double[4]){0}, found.vectors);
    if (directions == 4) assert_true_report(found.vectors, images, found.values, found.residuals);
    for (int t = 0; directions == 3 && t < slices; t++)
        assert_true_report(on_slice(found.vectors, t), on_slice(images, t), found.values + t * count,
                           found.residuals + t * count);
    return found;
}

void assert_lowest(eigensystem found, int slice, const double *expected)
{
    const int count = found.vectors.columns;
    assert_int_equal(found.result.outcome, TREFOIL_OUTCOME_CONVERGED);
    assert_at_most(found.result.worst_residual, TOLERANCE);
    for (int k = 0; k < count; k++) {
        assert_near(found.values[slice * count + k], expected[k], TOLERANCE);
        assert_at_most(found.residuals[slice * count + k], found.result.worst_residual);
    }
}

eigensystem assert_finds_lowest(const twin_operator *twin, int count, trefoil_eigen_options options)
{
    const eigensystem found = find_eigenvectors(twin, count, options);
    assert_lowest(found, 0, reference_normal_spectrum(&twin->reference, options.parity).values);
    return found;
}

eigensystem assert_finds_laplacian(reference_gauge links, int directions, int count)
{
    const eigensystem found = find_laplacian_eigenvectors(links, directions, count, default_search);
    if (directions == 4) assert_lowest(found, 0, reference_laplacian_spectrum(links, -1).values);
    for (int t = 0; directions == 3 && t < links.lattice.extent[3]; t++)
        assert_lowest(found, t, reference_laplacian_spectrum(links, t).values);
    return found;
}

static double distance_from(trefoil_spectrum_end end, double complex value)
{
    return end == TREFOIL_SMALLEST_REAL_PART ? creal(value)
           : end == TREFOIL_SMALLEST_MODULUS ? cabs(value)
                                             : -cabs(value);
}

/* Takes the value out of the list, in which it must be, and none may be nearer to the end. */
static void take_next(double complex *spectrum, int *count, trefoil_spectrum_end end, double complex value)
{
    int nearest = 0;
    for (int i = 0; i < *count; i++) {
        if (cabs(spectrum[i] - value) < cabs(spectrum[nearest] - value)) nearest = i;
        assert_at_most(distance_from(end, value), distance_from(end, spectrum[i]) + 1e-8);
    }
    assert_near(value, spectrum[nearest], 1e-8);
    spectrum[nearest] = spectrum[--*count];
}

eigensystem assert_finds_end(const twin_operator *twin, trefoil_spectrum_end end, int count,
                             trefoil_eigen_options options)
{
    eigensystem found = make_room(count);
    assert_ok(trefoil_arnoldi(twin->dirac, end, count, &options, &found.spinor, found.values, found.residuals,
                              &found.result));
    assert_int_equal(found.result.outcome, TREFOIL_OUTCOME_CONVERGED);
    take_vectors(&found, twin->lattice);
    const reference_spinor images =
        reference_apply(&twin->reference, TREFOIL_PART_FULL, false, found.vectors);
    int left = 0;
    double complex *spectrum = reference_dirac_spectrum(&twin->reference, &left);
    for (int k = 0; k < count; k++) {
        const double complex value = ((const double complex *)found.values)[k];
        assert_residual(reference_column(found.vectors, k), reference_column(images, k), value,
                        found.residuals[k]);
        assert_at_most(found.residuals[k], TOLERANCE);
        take_next(spectrum, &left, end, value);
    }
    return found;
}
