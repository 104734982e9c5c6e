#include "gauge_input.h"
#include "gauge_output.h"
#include "options.h"
#include "result.h"

static const command_usage usage = {
    "IN OUT", .least = 2, .most = 2,
    "Reads and verifies the gauge file IN, and writes its links to OUT. An earlier OUT is replaced only by a "
    "complete file.\v"
    "Examples:\n"
    "  trefoil convert field.milc field.ildg\n"
    "  trefoil convert field.ildg field.nersc --format nersc --bits 32"};

static exit_status convert(session *session, trefoil_gauge *gauge, const char *path, const void *output)
{
    session->subject = NULL; /* the writer's messages name its own file */
    return status_of(
        gauge_output_write(session, output, gauge, json_pack("{so}", "input", result_path(path))));
}

exit_status convert_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    gauge_output output = {.options = TREFOIL_WRITE_DEFAULTS};
    const option_group groups[] = {
        read_group(&input.read), write_group(&output.options), session_group(&input.session), {0}};
    char **paths = parse_arguments(argc, argv, &usage, groups).words;
    output.path = paths[1];
    if (!gauge_output_prepare(&output)) return STATUS_FAILED;
    return for_each_gauge_file(&input, (operand_list){paths, 1}, convert, &output);
}
