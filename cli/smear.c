#include "gauge_input.h"
#include "gauge_output.h"
#include "options.h"
#include "result.h"
#include "smear_options.h"

static const command_usage usage = {
    "IN OUT", .least = 2, .most = 2,
    "Smears the links of the gauge file IN, and writes them to OUT.\v"
    "Examples:\n"
    "  trefoil smear field.ildg stout.ildg --method stout --weight 0.1 --steps 6\n"
    "  trefoil smear field.ildg hyp.ildg --method hyp --weight 0.75,0.6,0.3\n"
    "  trefoil smear field.ildg ape.ildg --method ape --weight 0.5 --spatial"};

typedef struct {
    smear_settings smearing;
    gauge_output output;
} smear_job;

static exit_status smear(session *session, trefoil_gauge *gauge, const char *path, const void *settings)
{
    const smear_job *job = settings;
    double start, end;
    if (!session_time(session, &start) || !smear_links(session, &job->smearing, gauge) ||
        !session_time(session, &end))
        return STATUS_FAILED;
    session->subject = NULL; /* the writer's messages name its own file */
    json_t *details = json_pack("{so sf}", "input", result_path(path), "seconds", end - start);
    return status_of(gauge_output_write(session, &job->output, gauge,
                                        result_join(details, describe_smearing(&job->smearing))));
}

exit_status smear_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    smear_job job = {SMEAR_DEFAULTS, {.options = TREFOIL_WRITE_DEFAULTS}};
    const option_group groups[] = {smear_group(&job.smearing),
                                   read_group(&input.read),
                                   write_group(&job.output.options),
                                   session_group(&input.session),
                                   {0}};
    char **paths = parse_arguments(argc, argv, &usage, groups).words;
    smear_complete(&job.smearing);
    job.output.path = paths[1];
    if (!gauge_output_prepare(&job.output)) return STATUS_FAILED;
    return for_each_gauge_file(&input, (operand_list){paths, 1}, smear, &job);
}
