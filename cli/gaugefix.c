#include "gauge_input.h"
#include "gauge_output.h"
#include "names.h"
#include "options.h"
#include "result.h"
#include "terminal.h"
#include "values.h"

#include <limits.h>

static const command_usage usage = {"IN OUT", .least = 2, .most = 2,
                                    "Rotates the links of the gauge file IN to Landau or Coulomb gauge, and "
                                    "writes them to OUT. If theta stays "
                                    "above the tolerance, OUT is still written, the same command can go on "
                                    "from it, and the exit status is 3.\v"
                                    "Examples:\n"
                                    "  trefoil gaugefix field.ildg landau.ildg --gauge landau\n"
                                    "  trefoil gaugefix field.ildg coulomb.ildg --gauge coulomb --tol 1e-10"};

static const char *const condition_names[] = {"landau", "coulomb", NULL};

#define FIX(member) offsetof(trefoil_fix_options, member)
static const option_spec fix_options[] = {
    {"gauge", &choice_value, FIX(condition), .help = "The condition", .choices = condition_names,
     .required = true},
    {"tol", &positive_value, FIX(tolerance), .help = "Tolerance on theta"},
    {"max-iterations", &integer_value, FIX(max_iterations), .help = "Most passes over the lattice",
     .least = 0, .most = INT_MAX},
    {"overrelaxation", &positive_value, FIX(overrelaxation),
     .help = "From 1 to below 2 (default: by the lattice's size)"},
    {0},
};

typedef struct {
    trefoil_fix_options fixing;
    gauge_output output;
} fix_job;

static exit_status fix(session *session, trefoil_gauge *gauge, const char *path, const void *settings)
{
    const fix_job *job = settings;
    trefoil_fix_result result;
    double start, end;
    if (!session_time(session, &start) ||
        !session_check(session, trefoil_gauge_fix(gauge, &job->fixing, &result)) ||
        !session_time(session, &end))
        return STATUS_FAILED;
    session->subject = NULL; /* the writer's messages name its own file */
    json_t *details = json_pack(
        "{so ss ss so sf si sf}", "input", result_path(path), "gauge", condition_names[job->fixing.condition],
        "status", outcome_names[result.outcome], "theta", result_number(result.theta), "tolerance",
        job->fixing.tolerance, "iterations", result.iterations, "seconds", end - start);
    if (!gauge_output_write(session, &job->output, gauge, details)) return STATUS_FAILED;
    if (result.outcome == TREFOIL_CONVERGED) return STATUS_DONE;
    print_message("%s: gauge fixing fell short (%s): theta is %.2e after %d iterations, and the tolerance %g",
                  path, outcome_names[result.outcome], result.theta, result.iterations,
                  job->fixing.tolerance);
    return STATUS_FELL_SHORT;
}

exit_status gaugefix_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    fix_job job = {TREFOIL_FIX_DEFAULTS, {.options = TREFOIL_WRITE_DEFAULTS}};
    const option_group groups[] = {{"Gauge fixing:", fix_options, &job.fixing},
                                   read_group(&input.read),
                                   write_group(&job.output.options),
                                   session_group(&input.session),
                                   {0}};
    char **paths = parse_arguments(argc, argv, &usage, groups).words;
    double factor = job.fixing.overrelaxation;
    if (factor != 0 && (factor < 1 || factor >= 2))
        usage_error("--overrelaxation: %g is not from 1 to below 2", factor);
    job.output.path = paths[1];
    if (!gauge_output_prepare(&job.output)) return STATUS_FAILED;
    return for_each_gauge_file(&input, (operand_list){paths, 1}, fix, &job);
}
