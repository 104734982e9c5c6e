#include "reference/random.h"

static double uniform(uint64_t *state)
{
    *state += 0x9e3779b97f4a7c15U;
    uint64_t bits = *state;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-52 - 1;
}

double complex reference_random(uint64_t *state)
{
    double real = uniform(state);
    return real + uniform(state) * I;
}
