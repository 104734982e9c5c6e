#include "propagator_work.h"

#include "correlators.h"
#include "multigrid_result.h"
#include "ranks.h"
#include "result.h"
#include "solves.h"
#include "terminal.h"

#include <stdlib.h>

/* The work on one file. Its masses are solved for in groups: all together, or each alone. */
typedef struct {
    const propagator_settings *settings;
    const char *path;
    result_sink *sink;
    int dims[4];
    trefoil_operator *dirac;
    int group_size, columns;      /* masses in a group, and columns for each */
    trefoil_spinor *propagators;  /* of a group */
    trefoil_solve_result *solves; /* of a group */
    double solve_seconds;         /* each mass's equal share of its group's time */
    double setup_seconds;         /* likewise of the file's multigrid set-up, if that is made apart */
    correlator_set correlators;   /* of one mass */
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

/* Quarks with one spin are staggered, and their masses share a multi-shift solve. */
static bool make_propagators(const session *session, measurement *work)
{
    trefoil_spinor_options shape = TREFOIL_SPINOR_DEFAULTS;
    if (!session_check(session, trefoil_operator_shapes(work->dirac, NULL, &shape))) return false;
    work->group_size = shape.spins == 1 ? work->settings->action.masses.count : 1;
    work->columns = shape.columns;
    shape.columns *= work->group_size;
    work->solves = calloc((size_t)shape.columns, sizeof *work->solves);
    if (!ranks_agree(work->solves != NULL))
        return print_message("%s: out of memory for the results", work->path);
    return session_check(session,
                         trefoil_spinor_create(session->context, work->dims, &shape, &work->propagators));
}

static bool has_setup_apart(const measurement *work)
{
    return work->settings->solver.solver == TREFOIL_SOLVER_MULTIGRID;
}

static bool make_setup(const session *session, measurement *work)
{
    const real_list *masses = &work->settings->action.masses;
    if (!setup_make(session, &work->settings->setup, work->dirac, masses, &work->setup_seconds)) return false;
    work->setup_seconds /= masses->count;
    return true;
}

static bool prepare(const session *session, measurement *work, trefoil_gauge *gauge)
{
    trefoil_operator_options action = action_operator(&work->settings->action, 0);
    return session_check(session, trefoil_gauge_dims(gauge, work->dims)) && origin_fits(work) &&
           session_check(session, trefoil_operator_create(gauge, &action, &work->dirac)) &&
           make_propagators(session, work) &&
           correlators_create(&work->correlators, work->path, action.action, work->dims[3]) &&
           (!has_setup_apart(work) || make_setup(session, work));
}

static trefoil_status solve_group(measurement *work, int first_mass)
{
    const propagator_settings *settings = work->settings;
    const double *masses = settings->action.masses.values + first_mass;
    if (work->group_size > 1)
        return trefoil_propagators(work->dirac, masses, work->group_size, settings->origin, &settings->solver,
                                   work->propagators, work->solves);
    trefoil_status status = trefoil_operator_set_mass(work->dirac, *masses);
    if (status != TREFOIL_OK) return status;
    return trefoil_propagator(work->dirac, settings->origin, &settings->solver, work->propagators,
                              work->solves);
}

static bool time_group(const session *session, measurement *work, int first_mass)
{
    double start, end;
    if (!session_time(session, &start) || !session_check(session, solve_group(work, first_mass)) ||
        !session_time(session, &end))
        return false;
    work->solve_seconds = (end - start) / work->group_size;
    return true;
}

static bool contract(const session *session, measurement *work, const trefoil_spinor *propagator)
{
    correlator_set *set = &work->correlators;
    return session_check(session, trefoil_correlators(work->dirac, work->settings->origin, propagator,
                                                      set->channels, set->count, set->values));
}

static json_t *describe_input(const session *session, const measurement *work, int mass_index)
{
    json_t *result = json_pack("{so so}", "file", result_path(work->path), "origin",
                               result_directions(work->settings->origin));
    result = result_join(result, session_describe_lattice(session, work->dims));
    return result_join(result, action_describe(&work->settings->action, mass_index));
}

static json_t *describe_cost(const measurement *work, double contraction_seconds, size_t peak_memory)
{
    return json_pack(
        "{sf so* sf si sI}", "seconds", work->setup_seconds + work->solve_seconds + contraction_seconds,
        "setup_seconds", has_setup_apart(work) ? json_real(work->setup_seconds) : NULL, "solve_seconds",
        work->solve_seconds, "masses_together", work->group_size, "peak_memory", (json_int_t)peak_memory);
}

static exit_status report_propagator(session *session, measurement *work, int mass_index,
                                     const trefoil_spinor *propagator, const trefoil_solve_result *solves)
{
    double start, end;
    size_t peak_memory;
    json_t *multigrid;
    if (!session_time(session, &start) || !contract(session, work, propagator) ||
        !session_time(session, &end) || !session_peak_memory(session, &peak_memory) ||
        !describe_multigrid(session, work->dirac, solves, work->columns, &multigrid))
        return STATUS_FAILED;
    json_t *result =
        result_join(describe_input(session, work, mass_index), solves_describe(solves, work->columns));
    result = result_join(result, multigrid);
    result = result_join(result, correlators_describe(&work->correlators));
    result = result_join(result, describe_cost(work, end - start, peak_memory));
    if (!work->sink->take(work->sink, session, mass_index, result, propagator)) return STATUS_FAILED;
    return solves_converged(work->path, solves, work->columns) ? STATUS_DONE : STATUS_FELL_SHORT;
}

static exit_status report_mass(session *session, measurement *work, int mass_index)
{
    int first = mass_index % work->group_size * work->columns;
    trefoil_spinor *propagator = NULL;
    exit_status status = STATUS_FAILED;
    if (session_check(session, trefoil_spinor_view(work->propagators, first, work->columns, &propagator)))
        status = report_propagator(session, work, mass_index, propagator, work->solves + first);
    trefoil_spinor_destroy(propagator);
    return status;
}

static bool is_wanted(const measurement *work, int first, int count)
{
    for (int index = first; index < first + count; index++)
        if (!work->sink->has || !work->sink->has(work->sink, index)) return true;
    return false;
}

static exit_status measure_group(session *session, measurement *work, int first_mass)
{
    if (!is_wanted(work, first_mass, work->group_size)) return STATUS_DONE;
    if (!time_group(session, work, first_mass)) return STATUS_FAILED;
    exit_status status = STATUS_DONE;
    for (int mass = first_mass; mass < first_mass + work->group_size; mass++)
        if (is_wanted(work, mass, 1)) status = worse_status(status, report_mass(session, work, mass));
    return status;
}

int propagator_result_count(const propagator_settings *settings) { return settings->action.masses.count; }

exit_status propagator_measure(session *session, trefoil_gauge *gauge, const char *path,
                               const propagator_settings *settings, result_sink *sink)
{
    measurement work = {.settings = settings, .path = path, .sink = sink};
    bool prepared = prepare(session, &work, gauge);
    exit_status status = status_of(prepared);
    for (int first = 0; prepared && first < work.settings->action.masses.count; first += work.group_size)
        status = worse_status(status, measure_group(session, &work, first));
    correlators_release(&work.correlators);
    free(work.solves);
    trefoil_spinor_destroy(work.propagators);
    trefoil_operator_destroy(work.dirac);
    return status;
}
