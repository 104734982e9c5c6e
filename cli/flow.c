#include "campaign.h"
#include "ranks.h"
#include "result.h"
#include "terminal.h"
#include "values.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

static const command_usage usage = {
    "FILE...", .least = 1, .most = INT_MAX,
    "Runs the Wilson flow on gauge files, and prints the plaquette, the energy and the topological charge "
    "after each step, and the scales t0 and w0 if the flow reaches them.\v"
    "Examples:\n"
    "  trefoil flow field.ildg --time 4\n"
    "  trefoil flow ensemble/* --step 0.01 --time 6 --results flow.h5"};

typedef struct {
    trefoil_flow_options options;
    double time, level;
} flow_settings;

#define FLOW(member) offsetof(flow_settings, member)
static const option_spec flow_options[] = {
    {"time", &positive_value, FLOW(time), .help = "Flow time to reach, in whole steps", .required = true},
    {"step", &fraction_value, FLOW(options.step), .help = "Of the integrator, which is stable up to 0.15"},
    {"level", &positive_value, FLOW(level), .help = "Of t^2 E that sets t0, and of its slope that sets w0"},
    {0},
};

static void print_scale(const json_t *result, const char *name)
{
    double scale = number_in(result, name);
    if (isnan(scale))
        printf("  %-11s not reached\n", name);
    else
        printf("  %-11s %.6f\n", name, scale);
}

static void print_flow(const json_t *result)
{
    printf("%s\n", text_in(result, "file"));
    print_lattice(result);
    print_scale(result, "t0");
    print_scale(result, "w0");
    printf("\n%10s %16s %16s %12s %12s\n", "t", "plaquette", "energy", "t^2 energy", "charge");
    const json_t *points = json_object_get(result, "flow");
    for (size_t n = 0; n < json_array_size(points); n++) {
        const json_t *point = json_array_get(points, n);
        double t = number_in(point, "t"), energy = number_in(point, "energy");
        printf("%10g %16.12f %16.9e %12.8f %12.6f\n", t, number_in(point, "plaquette"), energy,
               t * t * energy, number_in(point, "charge"));
    }
    putchar('\n');
}

static json_t *describe_points(const trefoil_flow_point *points, int count, double level)
{
    json_t *list = json_array();
    for (const trefoil_flow_point *point = points; point < points + count; point++)
        json_array_append_new(
            list, json_pack("{sf so so so}", "t", point->t, "plaquette", result_number(point->plaquette),
                            "energy", result_number(point->energy), "charge", result_number(point->charge)));
    return json_pack("{so so so}", "t0", result_number(trefoil_flow_t0(points, count, level)), "w0",
                     result_number(trefoil_flow_w0(points, count, level)), "flow", list);
}

static bool flow_into(trefoil_flow_point *points, campaign_file *file, const flow_settings *flow)
{
    const session *session = file->session;
    int dims[4];
    double start, end;
    if (!session_check(session, trefoil_gauge_dims(file->gauge, dims)) || !session_time(session, &start) ||
        !session_check(session, trefoil_gauge_flow(file->gauge, &flow->options, points)) ||
        !session_time(session, &end))
        return false;
    json_t *result =
        json_pack("{so sf si sf sf}", "file", result_path(file->path), "step", flow->options.step, "steps",
                  flow->options.steps, "level", flow->level, "seconds", end - start);
    result = result_join(result, session_describe_lattice(session, dims));
    result = result_join(result, describe_points(points, flow->options.steps + 1, flow->level));
    return campaign_publish(file, 0, result, print_flow, NULL);
}

static exit_status flow(campaign_file *file, const void *settings)
{
    const flow_settings *flow = settings;
    trefoil_flow_point *points = calloc((size_t)flow->options.steps + 1, sizeof *points);
    bool done = ranks_agree(points != NULL) ? flow_into(points, file, flow)
                                            : print_message("out of memory for the measurements");
    free(points);
    return status_of(done);
}

/* A time that is a whole number of steps but for rounding gets no further one. */
static void count_steps(flow_settings *flow)
{
    double steps = ceil(flow->time / flow->options.step * (1 - 1e-12));
    if (steps > TREFOIL_MAX_STEPS)
        usage_error("--time: %g is more than %d steps of %g", flow->time, TREFOIL_MAX_STEPS,
                    flow->options.step);
    flow->options.steps = (int)steps;
}

exit_status flow_command(int argc, char **argv)
{
    flow_settings settings = {TREFOIL_FLOW_DEFAULTS, .level = 0.3};
    const option_group groups[] = {{"Flow:", flow_options, &settings}, {0}};
    campaign_settings campaign = campaign_parse(argc, argv, &usage, groups, NULL);
    count_steps(&settings);
    return campaign_run(&campaign, 1, flow, &settings);
}
