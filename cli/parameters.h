/* The options that decide a command's results, as a JSON object to be kept with them. */
#pragma once

#include "arguments.h"

/* A new value, or null if the option has none: it was not given, and its default stands for that. `texts` are
 * those that were given, which serve for the types that have no plainer form. */
json_t *parameter_value(const option_spec *option, const void *value, json_t *texts);
