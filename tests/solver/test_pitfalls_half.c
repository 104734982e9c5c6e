#include "pitfalls.h"

int main(void) { return run_pitfall_tests(TREFOIL_PRECISION_HALF); }
