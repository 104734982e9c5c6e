#include "fixing_options.h"
#include "gauge_input.h"
#include "gauge_output.h"
#include "options.h"
#include "result.h"

static const command_usage usage = {"IN OUT", .least = 2, .most = 2,
                                    "Rotates the links of the gauge file IN to Landau or Coulomb gauge, and "
                                    "writes them to OUT. If theta stays "
                                    "above the tolerance, OUT is still written, the same command can go on "
                                    "from it, and the exit status is 3.\v"
                                    "Examples:\n"
                                    "  trefoil gaugefix field.ildg landau.ildg --gauge landau\n"
                                    "  trefoil gaugefix field.ildg coulomb.ildg --gauge coulomb --tol 1e-10"};

typedef struct {
    fixing_settings fixing;
    gauge_output output;
} fix_job;

static exit_status fix(session *session, trefoil_gauge *gauge, const char *path, const void *settings)
{
    const fix_job *job = settings;
    json_t *fixed = NULL;
    const exit_status status = fix_links(session, &job->fixing, gauge, path, &fixed);
    if (status == STATUS_FAILED) return status;
    session->subject = NULL; /* the writer's messages name its own file */
    json_t *details = json_pack("{so ss}", "input", result_path(path), "gauge", fixing_name(&job->fixing));
    return gauge_output_write(session, &job->output, gauge, result_join(details, fixed)) ? status
                                                                                         : STATUS_FAILED;
}

exit_status gaugefix_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    fix_job job = {FIXING_DEFAULTS, {.options = TREFOIL_WRITE_DEFAULTS}};
    const option_group groups[] = {fixing_group(&job.fixing),
                                   read_group(&input.read),
                                   write_group(&job.output.options),
                                   session_group(&input.session),
                                   {0}};
    char **paths = parse_arguments(argc, argv, &usage, groups).words;
    fixing_complete(&job.fixing);
    job.output.path = paths[1];
    if (!gauge_output_prepare(&job.output)) return STATUS_FAILED;
    return for_each_gauge_file(&input, (operand_list){paths, 1}, fix, &job);
}
