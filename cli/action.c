#include "action.h"

#include "options.h"
#include "result.h"
#include "terminal.h"

#include <math.h>
#include <string.h>

enum { MOST_ACTIONS = 32 };
static const char *action_names[MOST_ACTIONS + 1]; /* the library's, from action_group() on */

#define ACTION(member) offsetof(action_settings, member)
static const option_spec action_options[] = {
    {"action", &choice_value, ACTION(dirac.action), .help = "Fermion action", .choices = action_names,
     .required = true},
    {"mass", &real_list_value, ACTION(masses), .help = "Bare masses, each with its own result"},
    {"kappa", &positive_list_value, ACTION(kappas),
     .help = "Hopping parameters 1/(2 mass + 8) of Wilson-like quarks, in place of --mass"},
    {"csw", &real_value, ACTION(dirac.csw), .help = "Coefficient of the clover term", .usual = "0"},
    {"mu", &real_value, ACTION(dirac.mu), .help = "Twisted mass", .usual = "0"},
    {"epsilon", &real_value, ACTION(dirac.epsilon), .help = "Mass splitting of a doublet", .usual = "0"},
    {"ls", &even_value, ACTION(dirac.ls), .help = "Even extent of the fifth dimension", .usual = "8",
     .least = 2, .most = TREFOIL_MAX_LAYERS},
    {"m5", &real_value, ACTION(dirac.m5), .help = "Height of the domain wall", .usual = "1.8"},
    {"b5", &complex_list_value, ACTION(b5),
     .help = "Mobius coefficient, or one for each of the --ls slices, as in 1.2+0.3i,1.2-0.3i", .usual = "1"},
    {"c5", &complex_list_value, ACTION(c5), .help = "The other coefficient, likewise", .usual = "0"},
    {"u0", &positive_value, ACTION(dirac.u0), .help = "Tadpole factor of asqtad", .usual = "1"},
    {"naik-epsilon", &real_value, ACTION(dirac.naik_epsilon), .help = "HISQ's correction for heavy quarks",
     .usual = "0"},
    {"phases", &phases_value, ACTION(dirac.phases),
     .help = "Boundary phases in units of pi (default 0,0,0,1)"},
    {0},
};

/* A real parameter that only some actions have. */
typedef struct {
    const char *option, *key;
    size_t offset;
    unsigned use; /* TREFOIL_USES_* */
} action_parameter;

#define DIRAC(member) #member, offsetof(trefoil_operator_options, member)
static const action_parameter parameters[] = {
    {"csw", DIRAC(csw), TREFOIL_USES_CSW},
    {"mu", DIRAC(mu), TREFOIL_USES_MU},
    {"epsilon", DIRAC(epsilon), TREFOIL_USES_EPSILON},
    {"m5", DIRAC(m5), TREFOIL_USES_FIFTH_DIMENSION},
    {"u0", DIRAC(u0), TREFOIL_USES_U0},
    {"naik-epsilon", DIRAC(naik_epsilon), TREFOIL_USES_NAIK_EPSILON},
};
static const action_parameter *const parameters_end = parameters + sizeof parameters / sizeof *parameters;

static double *value_in(trefoil_operator_options *dirac, const action_parameter *parameter)
{
    return (double *)((char *)dirac + parameter->offset);
}

action_settings action_defaults(void)
{
    action_settings settings = {.dirac = TREFOIL_OPERATOR_DEFAULTS};
    settings.dirac.ls = 0;
    for (const action_parameter *parameter = parameters; parameter < parameters_end; parameter++)
        *value_in(&settings.dirac, parameter) = NAN;
    return settings;
}

option_group action_group(action_settings *settings)
{
    for (trefoil_action action = 0; (int)action < MOST_ACTIONS && trefoil_action_describe(action); action++)
        action_names[action] = trefoil_action_describe(action)->name;
    return (option_group){"Quarks:", action_options, settings};
}

static void require_use(trefoil_action action, unsigned use, const char *option)
{
    if (!action_uses(action, use))
        usage_error("--%s does not apply to the %s action", option, action_names[action]);
}

static void complete_parameter(trefoil_operator_options *dirac, const action_parameter *parameter)
{
    trefoil_operator_options defaults = TREFOIL_OPERATOR_DEFAULTS;
    double *value = value_in(dirac, parameter);
    if (isnan(*value))
        *value = *value_in(&defaults, parameter);
    else
        require_use(dirac->action, parameter->use, parameter->option);
}

/* Moves a single real number to `constant`, and repeats a single complex one for each layer. */
static void complete_coefficient(const trefoil_operator_options *dirac, const char *option,
                                 complex_list *list, double *constant)
{
    if (list->count == 0) return;
    require_use(dirac->action, TREFOIL_USES_FIFTH_DIMENSION, option);
    if (list->count != 1 && list->count != dirac->ls)
        usage_error("--%s: %d numbers, but --ls is %d: give one, or one for each slice", option, list->count,
                    dirac->ls);
    if (list->count == 1 && list->values[0][1] == 0) {
        *constant = list->values[0][0];
        list->count = 0;
        return;
    }
    for (; list->count < dirac->ls; list->count++)
        memcpy(list->values[list->count], list->values[0], sizeof *list->values);
}

static void complete_fifth_dimension(action_settings *settings)
{
    const trefoil_operator_options defaults = TREFOIL_OPERATOR_DEFAULTS;
    trefoil_operator_options *dirac = &settings->dirac;
    if (dirac->ls == 0)
        dirac->ls = defaults.ls;
    else
        require_use(dirac->action, TREFOIL_USES_FIFTH_DIMENSION, "ls");
    complete_coefficient(dirac, "b5", &settings->b5, &dirac->b5);
    complete_coefficient(dirac, "c5", &settings->c5, &dirac->c5);
}

static void map_list(real_list *to, const real_list *from, double (*function)(double))
{
    to->count = from->count;
    for (int i = 0; i < from->count; i++) to->values[i] = function(from->values[i]);
}

static void complete_masses(action_settings *settings)
{
    trefoil_action action = settings->dirac.action;
    if (settings->kappas.count) {
        require_use(action, TREFOIL_USES_KAPPA, "kappa");
        if (settings->masses.count) usage_error("give --kappa or --mass, not both");
        map_list(&settings->masses, &settings->kappas, mass_of_kappa);
    } else if (settings->masses.count) {
        map_list(&settings->kappas, &settings->masses, kappa_of_mass);
    } else {
        usage_error("%s--mass is required", action_uses(action, TREFOIL_USES_KAPPA) ? "--kappa or " : "");
    }
}

void action_complete(action_settings *settings)
{
    const bool lacks_csw = settings->dirac.action == TREFOIL_ACTION_CLOVER && isnan(settings->dirac.csw);
    complete_masses(settings);
    complete_fifth_dimension(settings);
    for (const action_parameter *parameter = parameters; parameter < parameters_end; parameter++)
        complete_parameter(&settings->dirac, parameter);
    if (lacks_csw)
        print_message("warning: without --csw there is no clover term, so these are Wilson quarks");
}

trefoil_operator_options action_operator(const action_settings *settings, int mass_index)
{
    trefoil_operator_options dirac = settings->dirac;
    dirac.mass = settings->masses.values[mass_index];
    if (settings->b5.count) dirac.b5_by_layer = (const double *)settings->b5.values;
    if (settings->c5.count) dirac.c5_by_layer = (const double *)settings->c5.values;
    return dirac;
}

static json_t *describe_coefficient(const complex_list *list, double constant)
{
    if (list->count == 0) return json_real(constant);
    json_t *layers = json_array();
    for (int s = 0; s < list->count; s++) json_array_append_new(layers, result_numbers(list->values[s], 2));
    return layers;
}

json_t *action_describe(const action_settings *settings, int mass_index)
{
    trefoil_operator_options dirac = action_operator(settings, mass_index);
    json_t *kappa = action_uses(dirac.action, TREFOIL_USES_KAPPA)
                        ? result_number(settings->kappas.values[mass_index])
                        : NULL;
    json_t *result = json_pack("{ss so* sf so}", "action", action_names[dirac.action], "kappa", kappa, "mass",
                               dirac.mass, "phases", result_numbers(dirac.phases, 4));
    for (const action_parameter *parameter = parameters; parameter < parameters_end; parameter++)
        if (action_uses(dirac.action, parameter->use))
            json_object_set_new(result, parameter->key, json_real(*value_in(&dirac, parameter)));
    if (!action_uses(dirac.action, TREFOIL_USES_FIFTH_DIMENSION)) return result;
    return result_join(result, json_pack("{si so so}", "ls", dirac.ls, "b5",
                                         describe_coefficient(&settings->b5, dirac.b5), "c5",
                                         describe_coefficient(&settings->c5, dirac.c5)));
}

static void print_parameter(const json_t *result, const char *key)
{
    const json_t *value = json_object_get(result, key);
    if (json_is_array(value))
        printf(", %s by slice", key);
    else if (value)
        printf(", %s %.8g", key, number_of(value));
}

void action_print(const json_t *result)
{
    printf("  action      %s", text_in(result, "action"));
    print_parameter(result, "kappa");
    print_parameter(result, "mass");
    print_parameter(result, "ls");
    for (const action_parameter *parameter = parameters; parameter < parameters_end; parameter++)
        print_parameter(result, parameter->key);
    print_parameter(result, "b5");
    print_parameter(result, "c5");
    putchar('\n');
}
