#include "parts.h"

int main(void) { return run_halo_part_tests(TREFOIL_PRECISION_SINGLE); }
