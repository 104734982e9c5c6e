#include "support/propagators.h"

#include "reference/mobius.h"

const trefoil_source_options *point_at(const int origin[4])
{
    trefoil_source_options *source = kept_memory(1, sizeof *source);
    *source = (trefoil_source_options)TREFOIL_SOURCE_DEFAULTS;
    for (int mu = 0; mu < 4; mu++) source->origin[mu] = origin[mu];
    return source;
}

reference_spinor noise_for_propagators(const trefoil_operator *dirac, reference_lattice lattice, int count)
{
    trefoil_spinor_options shape = TREFOIL_SPINOR_DEFAULTS;
    assert_ok(trefoil_operator_shapes(dirac, NULL, &shape));
    return reference_shaped_random(lattice, (reference_shape){shape.spins, shape.layers},
                                   count * shape.columns, 97);
}

void assert_is_propagator(const twin_operator *twin, const int origin[4], trefoil_solver_options options,
                          solution found)
{
    size_t mark = keep_mark();
    reference_shape shape = twin->reference.shape;
    assert_converged(found, options.tolerance);
    if (twin->reference.options.action == TREFOIL_ACTION_MOBIUS) {
        solution whole = assert_solves(twin, reference_wall_sources(&twin->reference, origin), options);
        assert_spinors_near(found.x, reference_wall_sinks(whole.x), 100 * options.tolerance);
    } else {
        int columns = 3 * shape.spins * shape.layers;
        assert_int_equal(found.x.columns, columns);
        assert_true_residuals(twin, reference_shaped_point_source(twin->lattice, shape, columns, origin, 0),
                              found);
    }
    release_since(mark);
}

solution solve_propagator(const twin_operator *twin, const int origin[4], trefoil_solver_options options)
{
    reference_spinor noise = noise_for_propagators(twin->dirac, twin->lattice, 1);
    trefoil_spinor *propagator = upload_spinor(noise);
    trefoil_solve_result *results = kept_memory(noise.columns, sizeof *results);
    assert_ok(trefoil_point_propagator(twin->dirac, origin, &options, propagator, results));
    solution found = {download_spinor(propagator, twin->lattice), results};
    assert_is_propagator(twin, origin, options, found);
    return found;
}

solution solve_propagators(const twin_operator *twin, const double *masses, int mass_count,
                           const int origin[4], trefoil_solver_options options)
{
    reference_spinor noise = noise_for_propagators(twin->dirac, twin->lattice, mass_count);
    trefoil_spinor *propagators = upload_spinor(noise);
    trefoil_solve_result *results = kept_memory(noise.columns, sizeof *results);
    assert_ok(trefoil_source_solve(twin->dirac, masses, mass_count, point_at(origin), &options, propagators,
                                   results));
    solution found = {download_spinor(propagators, twin->lattice), results};
    int columns = noise.columns / mass_count;
    for (int k = 0; k < mass_count; k++) {
        size_t mark = begin_variant("the mass %g", masses[k]);
        trefoil_operator_options action = twin->reference.options;
        action.mass = masses[k];
        twin_operator fresh = make_twin(twin->reference.gauge, action);
        assert_is_propagator(
            &fresh, origin, options,
            (solution){reference_columns(found.x, k * columns, columns), results + k * columns});
        release_since(mark);
    }
    return found;
}
