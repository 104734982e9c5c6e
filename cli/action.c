#include "action.h"

#include "names.h"
#include "options.h"
#include "result.h"
#include "terminal.h"

#include <math.h>

#define ACTION(member) offsetof(action_settings, member)
static const option_spec action_options[] = {
    {"action", &choice_value, ACTION(dirac.action), .help = "Fermion action", .choices = action_names,
     .required = true},
    {"kappa", &positive_list_value, ACTION(kappas), .help = "Hopping parameters, each with its own result"},
    {"mass", &real_list_value, ACTION(masses), .help = "Bare masses 1/(2 kappa) - 4, in place of --kappa"},
    {"csw", &real_value, ACTION(dirac.csw), .help = "Coefficient of the clover term (default 0)"},
    {"phases", &phases_value, ACTION(dirac.phases),
     .help = "Boundary phases in units of pi (default 0,0,0,1)"},
    {0},
};

/* A parameter that only some actions have. */
typedef struct {
    const char *name;
    size_t offset;
    unsigned actions; /* one bit for each trefoil_action */
} action_parameter;

static const action_parameter parameters[] = {
    {"csw", offsetof(trefoil_operator_options, csw), 1U << TREFOIL_ACTION_CLOVER},
};
static const action_parameter *const parameters_end = parameters + sizeof parameters / sizeof *parameters;

static double *value_in(trefoil_operator_options *dirac, const action_parameter *parameter)
{
    return (double *)((char *)dirac + parameter->offset);
}

static bool uses(trefoil_action action, const action_parameter *parameter)
{
    return parameter->actions >> action & 1;
}

action_settings action_defaults(void)
{
    action_settings settings = {.dirac = TREFOIL_OPERATOR_DEFAULTS};
    for (const action_parameter *parameter = parameters; parameter < parameters_end; parameter++)
        *value_in(&settings.dirac, parameter) = NAN;
    return settings;
}

option_group action_group(action_settings *settings)
{
    return (option_group){"Quarks:", action_options, settings};
}

static void complete_parameter(trefoil_operator_options *dirac, const action_parameter *parameter)
{
    trefoil_operator_options defaults = TREFOIL_OPERATOR_DEFAULTS;
    double *value = value_in(dirac, parameter);
    if (isnan(*value))
        *value = *value_in(&defaults, parameter);
    else if (!uses(dirac->action, parameter))
        usage_error("--%s does not apply to the %s action", parameter->name, action_names[dirac->action]);
}

static void map_list(real_list *to, const real_list *from, double (*function)(double))
{
    to->count = from->count;
    for (int i = 0; i < from->count; i++) to->values[i] = function(from->values[i]);
}

void action_complete(action_settings *settings)
{
    if (settings->kappas.count && settings->masses.count) usage_error("give --kappa or --mass, not both");
    if (settings->kappas.count)
        map_list(&settings->masses, &settings->kappas, mass_of_kappa);
    else if (settings->masses.count)
        map_list(&settings->kappas, &settings->masses, kappa_of_mass);
    else
        usage_error("--kappa or --mass is required");
    for (const action_parameter *parameter = parameters; parameter < parameters_end; parameter++)
        complete_parameter(&settings->dirac, parameter);
}

trefoil_operator_options action_operator(const action_settings *settings, int mass_index)
{
    trefoil_operator_options dirac = settings->dirac;
    dirac.mass = settings->masses.values[mass_index];
    return dirac;
}

json_t *action_describe(const action_settings *settings, int mass_index)
{
    trefoil_operator_options dirac = action_operator(settings, mass_index);
    json_t *result = json_pack("{ss so sf so}", "action", action_names[dirac.action], "kappa",
                               result_number(settings->kappas.values[mass_index]), "mass", dirac.mass,
                               "phases", result_numbers(dirac.phases, 4));
    for (const action_parameter *parameter = parameters; parameter < parameters_end; parameter++)
        if (uses(dirac.action, parameter))
            json_object_set_new(result, parameter->name, json_real(*value_in(&dirac, parameter)));
    return result;
}

void action_print(const json_t *result)
{
    printf("%s, kappa %.8g, mass %.8g", text_in(result, "action"), number_in(result, "kappa"),
           number_in(result, "mass"));
    for (const action_parameter *parameter = parameters; parameter < parameters_end; parameter++)
        if (json_object_get(result, parameter->name))
            printf(", %s %.8g", parameter->name, number_in(result, parameter->name));
    putchar('\n');
}
