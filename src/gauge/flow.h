/* The Wilson flow, and the scales that it sets. */
#pragma once

#include "gauge/gauge.h"

/* Collective. `points` may be null. */
void gauge_flow(gauge *gauge, const trefoil_flow_options *options, trefoil_flow_point *points);

double flow_t0(const trefoil_flow_point *points, int count, double level);
double flow_w0(const trefoil_flow_point *points, int count, double level);
