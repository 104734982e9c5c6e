#include "support/multigrids.h"

#include "support/shares.h"

#include <string.h>

trefoil_multigrid_options small_multigrid(int levels)
{
    trefoil_multigrid_options options = default_multigrid;
    options.levels = levels;
    for (int depth = 0; depth + 1 < levels; depth++) {
        for (int mu = 0; mu < 4; mu++) options.blocks[depth][mu] = depth == 0 || mu == 3 ? 2 : 1;
        options.null_vectors[depth] = 4;
    }
    options.setup_steps = 4;
    options.gram_schmidt_passes = 1;
    options.cycle_steps = 2;
    options.coarse_tolerance = 0.1;
    options.coarse_iterations = 64;
    options.coarse_twist = 1;
    return options;
}

trefoil_multigrid_options ample_multigrid(int levels)
{
    trefoil_multigrid_options options = small_multigrid(levels);
    for (int depth = 0; depth + 1 < levels; depth++) options.null_vectors[depth] = 12;
    if (levels == 4) memcpy(options.blocks[2], (int[]){2, 1, 1, 1}, sizeof options.blocks[2]);
    options.setup_steps = 16;
    return options;
}

trefoil_operator_options light_options(trefoil_action action)
{
    static const double masses[] = {
        [TREFOIL_ACTION_WILSON] = -0.26, [TREFOIL_ACTION_CLOVER] = -0.18, [TREFOIL_ACTION_TWISTED] = -0.22};
    trefoil_operator_options options = compressed_options(action);
    memset(options.phases, 0, sizeof options.phases);
    options.mass = masses[action];
    if (action == TREFOIL_ACTION_TWISTED) options.mu = 0.04;
    return options;
}

trefoil_solver_options multigrid_solver(trefoil_precision precision, double tolerance)
{
    trefoil_solver_options options = default_solver;
    options.solver = TREFOIL_SOLVER_MULTIGRID;
    options.precision = precision;
    options.tolerance = tolerance;
    return options;
}

void set_up(const twin_operator *twin, trefoil_multigrid_options options)
{
    assert_ok(trefoil_multigrid_setup(twin->dirac, &options));
}

trefoil_multigrid_options choices_of(trefoil_operator *dirac)
{
    trefoil_multigrid_options choices = default_multigrid;
    assert_ok(trefoil_multigrid_describe(dirac, &choices, NULL));
    return choices;
}

int setups_of(trefoil_operator *dirac)
{
    int setups = -1;
    assert_ok(trefoil_multigrid_describe(dirac, NULL, &setups));
    return setups;
}

void change_quark(twin_operator *twin, double mass, double mu)
{
    trefoil_operator_options options = twin->reference.options;
    if (mass != options.mass) assert_ok(trefoil_operator_set_mass(twin->dirac, mass));
    if (mu != options.mu) assert_ok(trefoil_operator_set_twist(twin->dirac, mu));
    options.mass = mass;
    options.mu = mu;
    twin->reference = reference_dirac_create(twin->reference.gauge, options);
}

void change_links(twin_operator *twin, reference_gauge links)
{
    assert_ok(trefoil_gauge_import(twin->gauge, own_links(links).links, NULL));
    twin->reference = reference_dirac_create(links, twin->reference.options);
}

solution assert_multigrid_solves(const twin_operator *twin, reference_spinor b)
{
    const solution found = assert_solves(twin, b, multigrid_solver(TREFOIL_PRECISION_AUTO, 1e-8));
    for (int j = 0; j < b.columns; j++)
        assert_int_equal(found.results[j].final_solver, TREFOIL_SOLVER_MULTIGRID);
    return found;
}

solution multigrid_solution(const twin_operator *twin)
{
    return assert_multigrid_solves(twin, reference_spinor_random(twin->lattice, 1, 5));
}

int multigrid_iterations(const twin_operator *twin) { return multigrid_solution(twin).results->iterations; }
