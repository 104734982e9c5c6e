#include "propagator_work.h"

#include "multigrid_result.h"
#include "propagator_sinks.h"
#include "result.h"
#include "solves.h"

#include <string.h>

/* Results go by origin, and then by mass. The masses are solved for in groups: all together, or each alone.
 */
typedef struct {
    quark_fields fields;
    const char *path;
    result_sink *sink;
    int partners_origin;  /* whose partner of a mass of its own is at hand, or -1 */
    double solve_seconds; /* each mass's equal share of its group's time */
} measurement;

int propagator_result_count(const propagator_settings *settings)
{
    return settings->hadrons.origins.count * settings->action.masses.count;
}

static int origin_of(const measurement *work, int index)
{
    return index / work->fields.settings->action.masses.count;
}

static int mass_of(const measurement *work, int index)
{
    return index % work->fields.settings->action.masses.count;
}

static const double *partner_masses(const measurement *work, int index)
{
    const propagator_settings *settings = work->fields.settings;
    return has_partner_mass(&settings->hadrons) ? &settings->hadrons.partner_mass
                                                : settings->action.masses.values + mass_of(work, index);
}

static bool solve_partners(measurement *work, int first)
{
    const quark_fields *fields = &work->fields;
    const int origin = origin_of(work, first);
    if (!fields->partners.masses || work->partners_origin == origin) return true;
    trefoil_source_options source = quarks_source(fields, origin);
    memset(source.momentum, 0, sizeof source.momentum);
    bool solved = quarks_solve(fields, &fields->partners, partner_masses(work, first), &source);
    work->partners_origin = solved && has_partner_mass(&fields->settings->hadrons) ? origin : -1;
    return solved;
}

static bool solve_group(measurement *work, int first)
{
    const quark_fields *fields = &work->fields;
    const trefoil_source_options source = quarks_source(fields, origin_of(work, first));
    const double *masses = fields->settings->action.masses.values + mass_of(work, first);
    double start, end;
    if (!session_time(fields->session, &start) || !solve_partners(work, first) ||
        !quarks_solve(fields, &fields->quarks, masses, &source) || !session_time(fields->session, &end))
        return false;
    work->solve_seconds = (end - start) / fields->quarks.masses;
    return true;
}

static json_t *describe_input(const measurement *work, int index)
{
    const propagator_settings *settings = work->fields.settings;
    json_t *result = json_pack("{so}", "file", result_path(work->path));
    result = result_join(result, session_describe_lattice(work->fields.session, work->fields.dims));
    result = result_join(result, describe_smearing(&settings->smearing));
    result = result_join(result, action_describe(&settings->action, mass_of(work, index)));
    return result_join(
        result, hadron_describe(&settings->hadrons, settings->action.dirac.action, origin_of(work, index)));
}

/* Each result has an equal share of the set-up. */
static json_t *describe_cost(const measurement *work, double further_seconds, size_t peak_memory)
{
    const propagator_settings *settings = work->fields.settings;
    const double setup_seconds = work->fields.setup_seconds / propagator_result_count(settings);
    return json_pack("{sf so* sf si sI}", "seconds", setup_seconds + work->solve_seconds + further_seconds,
                     "setup_seconds", has_setup_apart(settings) ? json_real(setup_seconds) : NULL,
                     "solve_seconds", work->solve_seconds, "masses_together", work->fields.quarks.masses,
                     "peak_memory", (json_int_t)peak_memory);
}

/* Joins the correlators and the cost to *result. */
static exit_status add_measurements(json_t **result, const measurement *work, const quark_pair *pair)
{
    session *session = work->fields.session;
    double start, end;
    size_t peak_memory;
    if (!session_time(session, &start)) return STATUS_FAILED;
    exit_status status = measure_sinks(*result, &work->fields, pair);
    if (status == STATUS_FAILED || !session_time(session, &end) ||
        !session_peak_memory(session, &peak_memory))
        return STATUS_FAILED;
    *result = result_join(*result, describe_cost(work, end - start, peak_memory));
    return status;
}

static exit_status report_result(measurement *work, int index)
{
    const quark_fields *fields = &work->fields;
    const int columns = fields->columns, quark = mass_of(work, index) % fields->quarks.masses;
    const int partner = fields->partners.masses > 1 ? quark : 0;
    const quark_pair pair = {origin_of(work, index), *partner_masses(work, index), fields->quarks.each[quark],
                             fields->partners.each[partner]};
    const trefoil_solve_result *solves = solves_of(fields, &fields->quarks, quark);
    const trefoil_solve_result *partner_solves =
        pair.partner ? solves_of(fields, &fields->partners, partner) : NULL;
    json_t *multigrid;
    if (!describe_multigrid(fields->session, fields->dirac, solves, columns, &multigrid))
        return STATUS_FAILED;
    json_t *result = result_join(describe_input(work, index), solves_describe(solves, columns));
    result = result_join(result, multigrid);
    if (partner_solves) json_object_set_new(result, "partner_solves", solves_list(partner_solves, columns));
    exit_status status = add_measurements(&result, work, &pair);
    if (status == STATUS_FAILED) json_decref(result);
    if (status == STATUS_FAILED || !work->sink->take(work->sink, fields->session, index, result, pair.quark))
        return STATUS_FAILED;
    bool converged = solves_converged(work->path, solves, columns);
    if (partner_solves) converged &= solves_converged(work->path, partner_solves, columns);
    return converged ? status : STATUS_FELL_SHORT;
}

static bool is_wanted(const measurement *work, int first, int count)
{
    for (int index = first; index < first + count; index++)
        if (!work->sink->has || !work->sink->has(work->sink, index)) return true;
    return false;
}

static exit_status measure_group(measurement *work, int first)
{
    const int count = work->fields.quarks.masses;
    if (!is_wanted(work, first, count)) return STATUS_DONE;
    if (!solve_group(work, first)) return STATUS_FAILED;
    exit_status status = STATUS_DONE;
    for (int index = first; index < first + count; index++)
        if (is_wanted(work, index, 1)) status = worse_status(status, report_result(work, index));
    return status;
}

exit_status propagator_measure(session *session, trefoil_gauge *gauge, const char *path,
                               const propagator_settings *settings, result_sink *sink)
{
    measurement work = {.path = path, .sink = sink, .partners_origin = -1};
    bool prepared = quarks_prepare(&work.fields, session, settings, gauge);
    exit_status status = status_of(prepared);
    for (int first = 0; prepared && first < propagator_result_count(settings);
         first += work.fields.quarks.masses)
        status = worse_status(status, measure_group(&work, first));
    quarks_release(&work.fields);
    return status;
}
