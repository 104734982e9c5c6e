#include "action.h"
#include "gauge_input.h"
#include "names.h"
#include "options.h"
#include "propagator_table.h"
#include "ranks.h"
#include "result.h"
#include "solves.h"
#include "terminal.h"

#include <limits.h>
#include <stdlib.h>

static const command_usage usage = {
    "FILE...", .least = 1, .most = INT_MAX,
    "Solves for the quark propagator from a point source on each gauge file, and prints the pion, rho and "
    "nucleon correlators with their effective masses. --json gives every channel.\v"
    "Examples:\n"
    "  trefoil propagator field.ildg --action clover --kappa 0.1342 --csw 1.769\n"
    "  trefoil propagator ensemble/* --action wilson --mass 0.05,0.1 --json\n"
    "  trefoil propagator field.ildg --action wilson --kappa 0.12 --tol 1e-14 \\\n"
    "      --origin 0,0,0,8 --solver cg --precision single"};

enum { COLUMNS = 12, CHANNELS = TREFOIL_CHANNEL_NUCLEON + 1 };

typedef struct {
    action_settings action;
    int origin[4];
    trefoil_solver_options solver;
} propagator_settings;

static const option_spec source_options[] = {
    {"origin", &site_value, offsetof(propagator_settings, origin),
     .help = "Site of the source (default 0,0,0,0)"},
    {0},
};

/* The work on one file with one mass. */
typedef struct {
    const propagator_settings *settings;
    const char *path;
    trefoil_gauge *gauge;
    int dims[4];
    int mass_index;
    double *correlators; /* [channel][t] */
    trefoil_solve_result solves[COLUMNS];
    double start_time, solved_time, end_time;
    size_t peak_memory;
} measurement;

static bool origin_fits(const measurement *work)
{
    const int *origin = work->settings->origin;
    for (int mu = 0; mu < 4; mu++)
        if (origin[mu] >= work->dims[mu])
            return print_message("%s: --origin has %c = %d, but the lattice's extent there is %d", work->path,
                                 "xyzt"[mu], origin[mu], work -> dims[mu]);
    return true;
}

static bool solve_and_contract(const session *session, measurement *work, trefoil_operator *dirac,
                               trefoil_spinor *propagator)
{
    const propagator_settings *settings = work->settings;
    trefoil_channel channels[CHANNELS];
    for (int k = 0; k < CHANNELS; k++) channels[k] = (trefoil_channel)k;
    return session_time(session, &work->start_time) &&
           session_check(session, trefoil_propagator(dirac, settings->origin, &settings->solver, propagator,
                                                     work->solves)) &&
           session_time(session, &work->solved_time) &&
           session_check(session, trefoil_correlators(dirac, settings->origin, propagator, channels, CHANNELS,
                                                      work->correlators)) &&
           session_time(session, &work->end_time) && session_peak_memory(session, &work->peak_memory);
}

static bool measure(const session *session, measurement *work)
{
    trefoil_operator_options action = action_operator(&work->settings->action, work->mass_index);
    trefoil_spinor_options shape = TREFOIL_SPINOR_DEFAULTS;
    shape.columns = COLUMNS;
    trefoil_operator *dirac = NULL;
    trefoil_spinor *propagator = NULL;
    bool done =
        session_check(session, trefoil_operator_create(work->gauge, &action, &dirac)) &&
        session_check(session, trefoil_spinor_create(session->context, work->dims, &shape, &propagator)) &&
        solve_and_contract(session, work, dirac, propagator);
    trefoil_spinor_destroy(propagator);
    trefoil_operator_destroy(dirac);
    return done;
}

static json_t *describe_correlators(const measurement *work)
{
    json_t *correlators = json_object();
    const double *values = work->correlators;
    for (int k = 0; k < CHANNELS; k++, values += work->dims[3])
        json_object_set_new(correlators, channel_names[k], result_numbers(values, work->dims[3]));
    return correlators;
}

static json_t *describe(const session *session, const measurement *work)
{
    json_t *result = json_pack("{so so}", "file", result_path(work->path), "origin",
                               result_directions(work->settings->origin));
    result = result_join(result, session_describe_lattice(session, work->dims));
    result = result_join(result, action_describe(&work->settings->action, work->mass_index));
    result = result_join(result, solves_describe(work->solves, COLUMNS));
    return result_join(result, json_pack("{so sf sf sI}", "correlators", describe_correlators(work),
                                         "seconds", work->end_time - work->start_time, "solve_seconds",
                                         work->solved_time - work->start_time, "peak_memory",
                                         (json_int_t)work->peak_memory));
}

static exit_status measure_mass(session *session, measurement *work)
{
    if (!measure(session, work) || !session_publish(session, describe(session, work), print_propagator_table))
        return STATUS_FAILED;
    return solves_converged(work->path, work->solves, COLUMNS) ? STATUS_DONE : STATUS_FELL_SHORT;
}

static exit_status measure_file(session *session, trefoil_gauge *gauge, const char *path,
                                const void *settings)
{
    measurement work = {.settings = settings, .path = path, .gauge = gauge};
    if (!session_check(session, trefoil_gauge_dims(gauge, work.dims)) || !origin_fits(&work))
        return STATUS_FAILED;
    work.correlators = calloc((size_t)work.dims[3], CHANNELS * sizeof(double));
    bool allocated =
        ranks_agree(work.correlators != NULL) || print_message("%s: out of memory for the correlators", path);
    exit_status status = status_of(allocated);
    for (; allocated && work.mass_index < work.settings->action.masses.count; work.mass_index++)
        status = worse_status(status, measure_mass(session, &work));
    free(work.correlators);
    return status;
}

exit_status propagator_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    propagator_settings settings = {.action = action_defaults(), .solver = TREFOIL_SOLVER_DEFAULTS};
    const option_group groups[] = {action_group(&settings.action),
                                   {"Source:", source_options, &settings},
                                   solver_group(&settings.solver),
                                   link_storage_group(&settings.action.dirac),
                                   read_group(&input.read),
                                   session_group(&input.session),
                                   {0}};
    operand_list paths = parse_arguments(argc, argv, &usage, groups);
    action_complete(&settings.action);
    return for_each_gauge_file(&input, paths, measure_file, &settings);
}
