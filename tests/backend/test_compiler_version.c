/* A compiler that is too old is refused at the start, and not in the middle of a solve. */
#include "backend/cuda/compiler.h"
#include "mock/nvrtc.h"
#include "support/checks.h"

#include <stdlib.h>
#include <string.h>

static bool opens(report *report, int major, int minor)
{
    compiler compiler;
    setenv("TREFOIL_NVRTC", MOCK_NVRTC_LIBRARY, 1);
    mock_nvrtc_set_version(major, minor);
    return compiler_open(report, &compiler, 90, NULL);
}

static void old_versions_are_refused_by_name(void **state)
{
    (void)state;
    report eleven = {0}, twelve = {0};
    assert_false(opens(&eleven, 11, 8));
    assert_false(opens(&twelve, 12, 3));
    assert_int_equal(twelve.status, TREFOIL_ERROR_DEVICE);
    assert_non_null(strstr(twelve.message, "NVRTC 12.3 is too old"));
    assert_non_null(strstr(twelve.message, "12.4 or later"));
}

static void later_versions_are_taken(void **state)
{
    (void)state;
    report report = {0};
    assert_true(opens(&report, 12, 4));
    assert_true(opens(&report, 13, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(old_versions_are_refused_by_name),
                                       cmocka_unit_test(later_versions_are_taken)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
