#include "action.h"
#include "eigen_search.h"
#include "options.h"
#include "result.h"
#include "smear_options.h"
#include "terminal.h"

#include <limits.h>

static const command_usage usage = {
    "FILE...", .least = 1, .most = INT_MAX,
    "Finds the lowest eigenvalues of D^+ D on each gauge file, ascending and repeated by multiplicity, "
    "or those of another operator of the action.\v"
    "Examples:\n"
    "  trefoil eigen field.ildg --action hisq --mass 0.01 --count 64\n"
    "  trefoil eigen field.ildg --action clover --kappa 0.13 --csw 1.769 \\\n"
    "      --count 12 --operator dirac --json"};

typedef enum { OPERATOR_NORMAL, OPERATOR_EVEN_ODD, OPERATOR_DIRAC } operator_choice;

static const char *const operator_names[] = {"normal", "even-odd", "dirac", NULL};
static const char *const end_names[] = {"smallest-real-part", "smallest-modulus", "largest-modulus", NULL};

enum { NO_END = -1 };

typedef struct {
    action_settings action;
    smear_settings smearing;
    operator_choice which;
    int end; /* a trefoil_spectrum_end */
    search_settings search;
} eigen_settings;

static const option_spec operator_options[] = {
    {"operator", &choice_value, offsetof(eigen_settings, which),
     .help = "D^+ D, its even-odd form on the even sites, or D itself", .choices = operator_names},
    {"end", &choice_value, offsetof(eigen_settings, end),
     .help = "Of the spectrum of D itself (default: the first that the action has)", .choices = end_names},
    {0},
};

static bool is_staggered(const eigen_settings *settings)
{
    return settings->action.dirac.action >= TREFOIL_ACTION_STAGGERED;
}

static void complete(eigen_settings *settings)
{
    action_complete(&settings->action);
    smear_complete(&settings->smearing);
    if (settings->which == OPERATOR_EVEN_ODD) settings->search.options.parity = TREFOIL_PARITY_EVEN;
    if (settings->which != OPERATOR_DIRAC) {
        if (settings->end != NO_END) usage_error("--end is for --operator dirac");
        return;
    }
    if (settings->search.options.max_degree) usage_error("--max-degree does not apply to --operator dirac");
    if (settings->end == NO_END)
        settings->end = is_staggered(settings) ? TREFOIL_SMALLEST_MODULUS : TREFOIL_SMALLEST_REAL_PART;
}

static trefoil_status find(eigen_search *search, trefoil_operator *dirac, const eigen_settings *settings)
{
    search->is_complex = settings->which == OPERATOR_DIRAC;
    if (search->is_complex)
        return trefoil_arnoldi(dirac, settings->end, search->count, &search->options, &search->vectors,
                               search->values, search->residuals, &search->result);
    return trefoil_eigenvectors(dirac, search->count, &search->options, &search->vectors, search->values,
                                search->residuals, &search->result);
}

static json_t *describe_input(const eigen_settings *settings, int mass_index)
{
    json_t *input = json_pack("{ss ss*}", "operator", operator_names[settings->which], "end",
                              settings->end == NO_END ? NULL : end_names[settings->end]);
    input = result_join(input, describe_smearing(&settings->smearing));
    return result_join(input, action_describe(&settings->action, mass_index));
}

/* A staggered mass only adds its square to the eigenvalues, so the first one's search serves them all. */
static int masses_in_search(const eigen_settings *settings)
{
    return is_staggered(settings) && settings->which != OPERATOR_DIRAC ? settings->action.masses.count : 1;
}

static bool has_all(const campaign_file *file, int first, int count)
{
    for (int k = first; k < first + count; k++)
        if (!campaign_has(file, k)) return false;
    return true;
}

static exit_status measure_masses(campaign_file *file, trefoil_operator *dirac,
                                  const eigen_settings *settings, int first, int count)
{
    eigen_search search;
    const double *masses = settings->action.masses.values;
    exit_status status =
        status_of(search_begin(&search, file, &settings->search, false) &&
                  session_check(file->session, trefoil_operator_set_mass(dirac, masses[first])) &&
                  session_check(file->session, find(&search, dirac, settings)));
    for (int k = first; status != STATUS_FAILED && k < first + count; k++) {
        if (k > first) search_shift(&search, masses[k] * masses[k] - masses[k - 1] * masses[k - 1]);
        status = worse_status(status, search_publish(&search, file, k, describe_input(settings, k)));
    }
    search_end(&search);
    return status;
}

static exit_status measure_file(campaign_file *file, const void *given)
{
    const eigen_settings *settings = given;
    const trefoil_operator_options action = action_operator(&settings->action, 0);
    const int count = masses_in_search(settings);
    trefoil_operator *dirac = NULL;
    exit_status status =
        status_of(smear_links(file->session, &settings->smearing, file->gauge) &&
                  session_check(file->session, trefoil_operator_create(file->gauge, &action, &dirac)));
    for (int first = 0; status != STATUS_FAILED && first < settings->action.masses.count; first += count)
        if (!has_all(file, first, count))
            status = worse_status(status, measure_masses(file, dirac, settings, first, count));
    trefoil_operator_destroy(dirac);
    return status;
}

exit_status eigen_command(int argc, char **argv)
{
    eigen_settings settings = {action_defaults(), SMEAR_DEFAULTS, .end = NO_END, .search = search_defaults()};
    const option_group groups[] = {action_group(&settings.action),
                                   {"Operator:", operator_options, &settings},
                                   link_storage_group(&settings.action.dirac),
                                   link_smearing_group(&settings.smearing),
                                   search_group(&settings.search),
                                   {0}};
    campaign_settings campaign = campaign_parse(argc, argv, &usage, groups, "eigenvectors");
    complete(&settings);
    if (settings.end != NO_END) /* its default depends on the action */
        json_object_set_new(campaign.store.parameters, "end", json_string(end_names[settings.end]));
    return campaign_run(&campaign, settings.action.masses.count, measure_file, &settings);
}
