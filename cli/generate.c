#include "commands.h"
#include "gauge_output.h"
#include "options.h"
#include "values.h"

#include <limits.h>

static const command_usage usage = {
    "OUT", .least = 1, .most = 1,
    "Makes a quenched gauge field with the Wilson action, by heatbath and overrelaxation, and writes it to "
    "OUT.\v"
    "Examples:\n"
    "  trefoil generate field.ildg --dims 16,16,16,32 --beta 6.0 --sweeps 300\n"
    "  trefoil generate field.milc --dims 8,8,8,8 --beta 5.7 --sweeps 100 \\\n"
    "      --start hot --seed 7 --format milc"};

typedef enum { START_COLD, START_HOT } start_kind;
static const char *const start_names[] = {"cold", "hot", NULL};

typedef struct {
    int dims[4];
    start_kind start;
    trefoil_heatbath_options heatbath;
} field_settings;

#define FIELD(member) offsetof(field_settings, member)
static const option_spec field_options[] = {
    {"dims", &extents_value, FIELD(dims), .help = "The lattice's extents, all even", .required = true},
    {"beta", &positive_value, FIELD(heatbath.beta), .help = "Gauge coupling, 6/g^2", .required = true},
    {"sweeps", &integer_value, FIELD(heatbath.sweeps), .help = "Heatbath passes", .least = 0, .most = INT_MAX,
     .required = true},
    {"overrelaxations", &integer_value, FIELD(heatbath.overrelaxations),
     .help = "Passes after each heatbath pass", .least = 0, .most = 1000},
    {"seed", &seed_value, FIELD(heatbath.seed), .help = "Of the random numbers"},
    {"start", &choice_value, FIELD(start), .help = "From unit or from random links", .choices = start_names},
    {0},
};

static bool make_field(const session *session, const field_settings *field, trefoil_gauge **gauge)
{
    return session_check(session, trefoil_gauge_create(session->context, field->dims, gauge)) &&
           (field->start == START_COLD ||
            session_check(session, trefoil_gauge_randomize(*gauge, field->heatbath.seed))) &&
           session_check(session, trefoil_gauge_heatbath(*gauge, &field->heatbath));
}

static json_t *describe_field(const field_settings *field, double seconds)
{
    const trefoil_heatbath_options *heatbath = &field->heatbath;
    return json_pack("{sf si si sI ss sf}", "beta", heatbath->beta, "sweeps", heatbath->sweeps,
                     "overrelaxations", heatbath->overrelaxations, "seed", (json_int_t)heatbath->seed,
                     "start", start_names[field->start], "seconds", seconds);
}

static bool generate(session *session, const field_settings *field, const gauge_output *output)
{
    trefoil_gauge *gauge = NULL;
    double start, end;
    bool done = session_time(session, &start) && make_field(session, field, &gauge) &&
                session_time(session, &end) &&
                gauge_output_write(session, output, gauge, describe_field(field, end - start));
    trefoil_gauge_destroy(gauge);
    return done;
}

exit_status generate_command(int argc, char **argv)
{
    session_settings settings = SESSION_DEFAULTS;
    field_settings field = {.heatbath = TREFOIL_HEATBATH_DEFAULTS};
    gauge_output output = {.options = TREFOIL_WRITE_DEFAULTS};
    const option_group groups[] = {
        {"Field:", field_options, &field}, write_group(&output.options), session_group(&settings), {0}};
    output.path = parse_arguments(argc, argv, &usage, groups).words[0];
    if (!gauge_output_prepare(&output)) return STATUS_FAILED;

    session session;
    bool done = session_open(&session, &settings) && generate(&session, &field, &output);
    session_close(&session);
    return status_of(done);
}
