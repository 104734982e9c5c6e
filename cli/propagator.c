/* The command's loop over gauge files, and the output of its results. */
#include "gauge_input.h"
#include "options.h"
#include "propagator_table.h"
#include "propagator_work.h"

static bool print_result(result_sink *sink, session *session, int index, json_t *result,
                         const trefoil_spinor *propagator)
{
    (void)sink;
    (void)index;
    (void)propagator;
    return session_publish(session, result, print_propagator_table);
}

static exit_status measure_file(session *session, trefoil_gauge *gauge, const char *path,
                                const void *settings)
{
    return propagator_measure(session, gauge, path, settings, &(result_sink){.take = print_result});
}

exit_status propagator_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    propagator_settings settings = propagator_defaults();
    option_group groups[MOST_PROPAGATOR_GROUPS + 3] = {0};
    int count = propagator_groups(&settings, groups);
    groups[count++] = read_group(&input.read);
    groups[count] = session_group(&input.session);
    operand_list paths = parse_arguments(argc, argv, &propagator_usage, groups);
    propagator_complete(&settings);
    if (!setup_check_destination(&settings.setup, paths)) return STATUS_FAILED;
    return for_each_gauge_file(&input, paths, measure_file, &settings);
}
