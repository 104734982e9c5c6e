/* The pion correlator on a gauge file, with clover quarks. Usage: pion FILE */
#include <trefoil/trefoil.h>

#include <stdio.h>

typedef struct {
    trefoil_context *context;
    trefoil_gauge *gauge;
    trefoil_operator *dirac;
    trefoil_spinor *propagator;
} objects;

/* Every call returns 0, which is TREFOIL_OK, on success. */
static bool measure(objects *made, const char *path, int dims[4], trefoil_solve_result solves[12],
                    double *pion)
{
    trefoil_operator_options action = TREFOIL_OPERATOR_DEFAULTS;
    action.action = TREFOIL_ACTION_CLOVER;
    action.mass = 0.1;
    action.csw = 1.0;
    trefoil_spinor_options shape = TREFOIL_SPINOR_DEFAULTS;
    shape.columns = 12;
    const int origin[4] = {0, 0, 0, 0};
    const trefoil_channel channel = TREFOIL_CHANNEL_G5;

    return !trefoil_context_create(NULL, &made->context) &&
           !trefoil_gauge_read(made->context, path, NULL, &made->gauge) &&
           !trefoil_gauge_dims(made->gauge, dims) &&
           !trefoil_operator_create(made->gauge, &action, &made->dirac) &&
           !trefoil_spinor_create(made->context, dims, &shape, &made->propagator) &&
           !trefoil_point_propagator(made->dirac, origin, NULL, made->propagator, solves) &&
           !trefoil_point_correlators(made->dirac, origin, made->propagator, &channel, 1, pion);
}

static bool print_pion(objects *made, const char *path)
{
    int dims[4];
    trefoil_solve_result solves[12];
    double pion[TREFOIL_MAX_EXTENT];
    if (!measure(made, path, dims, solves, pion)) {
        fprintf(stderr, "%s\n", trefoil_context_message(made->context));
        return false;
    }
    for (int column = 0; column < 12; column++) {
        if (solves[column].outcome == TREFOIL_OUTCOME_CONVERGED) continue;
        fprintf(stderr, "column %d stopped at a residual of %g\n", column, solves[column].true_residual);
        return false;
    }
    for (int t = 0; t < dims[3]; t++) printf("%3d  %.10e\n", t, pion[t]);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s FILE\n", argv[0]);
        return 2;
    }
    objects made = {0};
    bool done = print_pion(&made, argv[1]);
    trefoil_spinor_destroy(made.propagator);
    trefoil_operator_destroy(made.dirac);
    trefoil_gauge_destroy(made.gauge);
    trefoil_context_destroy(made.context);
    return done ? 0 : 1;
}
