/* The comparison of a results file's parameters with those of a later run. */
#pragma once

#include "base/report.h"

#include <jansson.h>

/* Fails, naming each member that differs. Numbers are compared by value, so 1 is 1.0. */
bool require_same_parameters(report *report, json_t *stored, json_t *given);
