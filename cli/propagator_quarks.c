#include "propagator_quarks.h"

#include "ranks.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

static bool fits_lattice(const quark_fields *fields)
{
    const hadron_settings *hadrons = &fields->settings->hadrons;
    const char *path = fields->session->subject, *directions = "xyzt";
    for (int k = 0; k < 4 * hadrons->origins.count; k++) {
        const int mu = k % 4, position = hadrons->origins.values[k / 4][mu];
        if (position >= fields->dims[mu])
            return print_message("%s: --origin has %c = %d, but the lattice's extent there is %d", path,
                                 directions[mu], position, fields->dims[mu]);
    }
    for (int k = 0; k < hadrons->sink_times.count; k++)
        if (hadrons->sink_times.values[k] >= fields->dims[3])
            return print_message("%s: --sink-times has %d, but the lattice's extent in t is %d", path,
                                 hadrons->sink_times.values[k], fields->dims[3]);
    return true;
}

static bool make_gaussian_links(quark_fields *fields, const trefoil_gauge *gauge)
{
    const session *session = fields->session;
    const smearing_steps stout = fields->settings->hadrons.gaussian_stout;
    trefoil_smear_options options = TREFOIL_SMEAR_DEFAULTS;
    options.weights[0] = stout.size;
    options.steps = stout.steps;
    options.spatial = true;
    return !stout.steps ||
           (session_check(session,
                          trefoil_gauge_create(session->context, fields->dims, &fields->gaussian_links)) &&
            session_check(session, trefoil_gauge_smear(gauge, &options, fields->gaussian_links)));
}

static bool make_set(const quark_fields *fields, propagator_set *set, trefoil_spinor_options shape,
                     int masses)
{
    const session *session = fields->session;
    if (!masses) return true;
    set->masses = masses;
    shape.columns *= masses;
    set->solves = calloc((size_t)shape.columns, sizeof *set->solves);
    if (!ranks_agree(set->solves != NULL))
        return print_message("%s: out of memory for the results", session->subject);
    bool made =
        session_check(session, trefoil_spinor_create(session->context, fields->dims, &shape, &set->all));
    for (int k = 0; made && k < masses; k++)
        made = session_check(
            session, trefoil_spinor_view(set->all, k * fields->columns, fields->columns, &set->each[k]));
    return made;
}

static void release_set(propagator_set *set)
{
    for (int k = 0; k < set->masses; k++) trefoil_spinor_destroy(set->each[k]);
    trefoil_spinor_destroy(set->all);
    free(set->solves);
}

/* Quarks with one spin are staggered, and their masses share a multi-shift solve. */
static bool make_sets(quark_fields *fields)
{
    const hadron_settings *hadrons = &fields->settings->hadrons;
    trefoil_spinor_options shape = TREFOIL_SPINOR_DEFAULTS;
    if (!session_check(fields->session, trefoil_source_shape(fields->dirac, &hadrons->source, &shape)))
        return false;
    fields->columns = shape.columns;
    const int group = shape.spins == 1 ? fields->settings->action.masses.count : 1;
    const int partners = has_partner_mass(hadrons) ? 1 : has_partner(hadrons) ? group : 0;
    const bool has_sinks = hadrons->wall_sink || hadrons->sink_smearing.steps;
    return make_set(fields, &fields->quarks, shape, group) &&
           make_set(fields, &fields->partners, shape, partners) &&
           make_set(fields, &fields->quark_at_sink, shape, has_sinks) &&
           make_set(fields, &fields->partner_at_sink, shape, has_sinks && partners) &&
           make_set(fields, &fields->sequential, shape, hadrons->sink_times.count > 0);
}

/* The partner's mass may be the lightest. */
static bool make_setup(quark_fields *fields)
{
    const propagator_settings *settings = fields->settings;
    real_list masses = settings->action.masses;
    if (settings->hadrons.partner_mass < masses.values[0]) masses.values[0] = settings->hadrons.partner_mass;
    return setup_make(fields->session, &settings->setup, fields->dirac, &masses, &fields->setup_seconds);
}

bool quarks_prepare(quark_fields *fields, session *session, const propagator_settings *settings,
                    trefoil_gauge *gauge)
{
    *fields = (quark_fields){.session = session, .settings = settings};
    trefoil_operator_options action = action_operator(&settings->action, 0);
    return session_check(session, trefoil_gauge_dims(gauge, fields->dims)) && fits_lattice(fields) &&
           smear_links(session, &settings->smearing, gauge) && make_gaussian_links(fields, gauge) &&
           session_check(session, trefoil_operator_create(gauge, &action, &fields->dirac)) &&
           make_sets(fields) && (!has_setup_apart(settings) || make_setup(fields));
}

void quarks_release(quark_fields *fields)
{
    release_set(&fields->sequential);
    release_set(&fields->partner_at_sink);
    release_set(&fields->quark_at_sink);
    release_set(&fields->partners);
    release_set(&fields->quarks);
    trefoil_operator_destroy(fields->dirac);
    trefoil_gauge_destroy(fields->gaussian_links);
}

trefoil_gaussian quarks_gaussian(const quark_fields *fields, smearing_steps smearing)
{
    return (trefoil_gaussian){smearing.size, smearing.steps, fields->gaussian_links};
}

trefoil_source_options quarks_source(const quark_fields *fields, int origin_index)
{
    const hadron_settings *hadrons = &fields->settings->hadrons;
    trefoil_source_options source = hadrons->source;
    memcpy(source.origin, hadrons->origins.values[origin_index], sizeof source.origin);
    source.smearing = quarks_gaussian(fields, hadrons->source_smearing);
    return source;
}

bool quarks_solve(const quark_fields *fields, const propagator_set *set, const double *masses,
                  const trefoil_source_options *source)
{
    return session_check(fields->session,
                         trefoil_source_solve(fields->dirac, masses, set->masses, source,
                                              &fields->settings->solver, set->all, set->solves));
}
