#include "workloads.h"

static void gauge_fields(void) { assert_independent_of_tuning(gauge_workload); }

static void linear_algebra(void) { assert_independent_of_tuning(algebra_workload); }

static void operators(void) { assert_independent_of_tuning(operator_workload); }

static void correlators(void) { assert_independent_of_tuning(correlator_workload); }

int main(void)
{
    const test_case cases[] = {
        TEST_ON(ON_TUNED, gauge_fields),
        TEST_ON(ON_TUNED, linear_algebra),
        TEST_ON(ON_TUNED, operators),
        TEST_ON(ON_TUNED, correlators),
    };
    return run_on_backends(cases, COUNT(cases));
}
