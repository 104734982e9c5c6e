#include "eigen_search.h"
#include "gauge_input.h"
#include "options.h"
#include "result.h"
#include "smear_options.h"

#include <limits.h>

static const command_usage usage = {
    "FILE...", .least = 1, .most = INT_MAX,
    "Finds the lowest eigenvalues of the covariant Laplacian on each gauge file, with periodic boundaries: "
    "those "
    "of the whole lattice, or those of each time slice, as distillation needs.\v"
    "Examples:\n"
    "  trefoil laplacian field.ildg --count 16\n"
    "  trefoil laplacian field.ildg --count 32 --slices \\\n"
    "      --smear stout --smear-weight 0.1 --smear-steps 10 --smear-spatial"};

typedef struct {
    bool by_slice;
    smear_settings smearing;
    search_settings search;
} laplacian_settings;

static const option_spec operator_options[] = {
    {"slices", &flag_value, offsetof(laplacian_settings, by_slice),
     .help = "Over the three directions of space, for each time slice by itself"},
    {0},
};

static exit_status measure_file(session *session, trefoil_gauge *gauge, const char *path, const void *given)
{
    const laplacian_settings *settings = given;
    const int directions = settings->by_slice ? 3 : 4;
    eigen_search search;
    json_t *result = result_join(
        json_pack("{so ss si}", "file", result_path(path), "operator", "laplacian", "directions", directions),
        describe_smearing(&settings->smearing));
    const bool done =
        search_begin(&search, session, gauge, &settings->search, settings->by_slice) &&
        smear_links(session, &settings->smearing, gauge) &&
        session_check(session, trefoil_laplacian_eigenvectors(gauge, directions, search.count,
                                                              &search.options, &search.vectors, search.values,
                                                              search.residuals, &search.result)) &&
        search_describe(&search, session, &result) &&
        session_publish(session, json_incref(result), print_eigen_table);
    const exit_status status = done ? search_status(&search, path) : STATUS_FAILED;
    json_decref(result);
    search_end(&search);
    return status;
}

exit_status laplacian_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    laplacian_settings settings = {.smearing = SMEAR_DEFAULTS, .search = search_defaults()};
    const option_group groups[] = {{"Operator:", operator_options, &settings},
                                   link_smearing_group(&settings.smearing),
                                   search_group(&settings.search),
                                   read_group(&input.read),
                                   session_group(&input.session),
                                   {0}};
    operand_list paths = parse_arguments(argc, argv, &usage, groups);
    smear_complete(&settings.smearing);
    return for_each_gauge_file(&input, paths, measure_file, &settings);
}
