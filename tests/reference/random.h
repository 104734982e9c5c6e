/* SplitMix64: any seed will do as the state. */
#pragma once

#include <complex.h>
#include <stdint.h>

/* Both parts are uniform in [-1, 1). */
double complex reference_random(uint64_t *state);
