#pragma once

#include <jansson.h>

/* The readable form of a propagator's result: the solves, and three hadrons with effective masses. */
void print_propagator_table(const json_t *result);
