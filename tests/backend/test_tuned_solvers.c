/* Apart from the other tuned work, so that their kernels are compiled in parallel. */

#include "workloads.h"

static void solvers(void) { assert_independent_of_tuning(solver_workload); }

int main(void)
{
    const test_case cases[] = {TEST_ON(ON_TUNED, solvers)};
    return run_on_backends(cases, COUNT(cases));
}
