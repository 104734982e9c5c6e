#include "action.h"
#include "eigen_search.h"
#include "gauge_input.h"
#include "options.h"
#include "result.h"
#include "terminal.h"

#include <limits.h>

static const command_usage usage = {
    "FILE...", .least = 1, .most = INT_MAX,
    "Finds the lowest eigenvalues of D^+ D on each gauge file, ascending and repeated by multiplicity, or "
    "those "
    "of another operator of the action. 'trefoil laplacian' does so for the covariant Laplacian.\v"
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
    operator_choice which;
    int end; /* a trefoil_spectrum_end */
    search_settings search;
} eigen_settings;

static const option_spec operator_options[] = {
    {"operator", &choice_value, offsetof(eigen_settings, which),
     .help = "D^+ D, its even-odd form on the even sites, or D itself", .choices = operator_names},
    {"end", &choice_value, offsetof(eigen_settings, end),
     .help = "Of the spectrum of D itself, by default the first", .choices = end_names},
    {0},
};

static void complete(eigen_settings *settings)
{
    action_complete(&settings->action);
    if (settings->which == OPERATOR_EVEN_ODD) settings->search.options.parity = TREFOIL_PARITY_EVEN;
    if (settings->which != OPERATOR_DIRAC) {
        if (settings->end != NO_END) usage_error("--end is for --operator dirac");
        return;
    }
    if (settings->search.options.max_degree) usage_error("--max-degree does not apply to --operator dirac");
    if (settings->end == NO_END) settings->end = TREFOIL_SMALLEST_REAL_PART;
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

static json_t *describe_input(const char *path, const eigen_settings *settings, int mass_index)
{
    json_t *result =
        json_pack("{so ss ss*}", "file", result_path(path), "operator", operator_names[settings->which],
                  "end", settings->end == NO_END ? NULL : end_names[settings->end]);
    return result_join(result, action_describe(&settings->action, mass_index));
}

static exit_status measure_mass(session *session, trefoil_gauge *gauge, const char *path,
                                trefoil_operator *dirac, const eigen_settings *settings, int mass_index)
{
    eigen_search search;
    json_t *result = describe_input(path, settings, mass_index);
    const bool done =
        search_begin(&search, session, gauge, &settings->search, false) &&
        session_check(session,
                      trefoil_operator_set_mass(dirac, settings->action.masses.values[mass_index])) &&
        session_check(session, find(&search, dirac, settings)) &&
        search_describe(&search, session, &result) &&
        session_publish(session, json_incref(result), print_eigen_table);
    const exit_status status = done ? search_status(&search, path) : STATUS_FAILED;
    json_decref(result);
    search_end(&search);
    return status;
}

static exit_status measure_file(session *session, trefoil_gauge *gauge, const char *path, const void *given)
{
    const eigen_settings *settings = given;
    const trefoil_operator_options action = action_operator(&settings->action, 0);
    trefoil_operator *dirac = NULL;
    exit_status status = status_of(session_check(session, trefoil_operator_create(gauge, &action, &dirac)));
    for (int k = 0; status != STATUS_FAILED && k < settings->action.masses.count; k++)
        status = worse_status(status, measure_mass(session, gauge, path, dirac, settings, k));
    trefoil_operator_destroy(dirac);
    return status;
}

exit_status eigen_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    eigen_settings settings = {action_defaults(), .end = NO_END, .search = search_defaults()};
    const option_group groups[] = {action_group(&settings.action),
                                   {"Operator:", operator_options, &settings},
                                   link_storage_group(&settings.action.dirac),
                                   search_group(&settings.search),
                                   read_group(&input.read),
                                   session_group(&input.session),
                                   {0}};
    operand_list paths = parse_arguments(argc, argv, &usage, groups);
    complete(&settings);
    return for_each_gauge_file(&input, paths, measure_file, &settings);
}
