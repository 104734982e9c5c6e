#include "pitfalls.h"

int main(void) { return run_deflation_pitfall_tests(); }
