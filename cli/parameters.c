#include "parameters.h"

#include "result.h"
#include "values.h"

#include <math.h>
#include <stdint.h>

static json_t *whole_number(const option_spec *option, int value)
{
    if (option->type == &choice_value) return value < 0 ? NULL : json_string(option->choices[value]);
    return value < option->least ? NULL : json_integer(value);
}

static json_t *real_number(const option_spec *option, double value)
{
    return (option->type == &real_value ? isfinite(value) : value > 0) ? json_real(value) : NULL;
}

json_t *parameter_value(const option_spec *option, const void *value, json_t *texts)
{
    const value_type *type = option->type;
    const real_list *list = value;
    if (type == &flag_value) return json_boolean(*(const bool *)value);
    if (type == &seed_value) return json_integer((json_int_t) * (const uint64_t *)value);
    if (type == &site_value || type == &extents_value) return result_directions(value);
    if (type == &phases_value) return result_numbers(value, 4);
    if (type == &choice_value || type == &integer_value || type == &even_value ||
        type == &number_choice_value)
        return whole_number(option, *(const int *)value);
    if (type == &real_value || type == &positive_value || type == &fraction_value)
        return real_number(option, *(const double *)value);
    if (type == &real_list_value || type == &positive_list_value)
        return list->count ? result_numbers(list->values, list->count) : NULL;
    return json_incref(json_array_size(texts) == 1 ? json_array_get(texts, 0) : texts);
}
