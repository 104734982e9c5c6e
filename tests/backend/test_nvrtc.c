/* Every GPU kernel compiles, which needs NVRTC but no GPU. */
#include "backend/backend.h"
#include "backend/cuda/compiler.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static void assert_compiles(const program *programs, int count)
{
    report report = {0};
    compiler compiler;
    if (!compiler_open(&report, &compiler, 90, NULL)) skip();
    compiler.cache.folder[0] = '\0';
    for (int k = 0; k < count; k++) {
        size_t bytes = 0;
        char *code = compiler_build(&report, &compiler, &programs[k], &bytes);
        if (!code) fail_msg("%s: %s", programs[k].text, report.message);
        assert_true(bytes > 4);
        assert_memory_equal(code, "\177ELF", 4);
        free(code);
    }
}

static program program_of(kernel_id kernel, int storage, const void *arguments, int group, const int *extents)
{
    const launch launch = {.kernel = kernel, .storage = storage, .arguments = arguments};
    return site_program(&launch, (kernel_variant){group, 168, group > 1}, extents);
}

static void plain_kernels_compile(void **state)
{
    (void)state;
    const program programs[] = {plain_program("finish"), plain_program("reorder"),
                                plain_program("slice_sum")};
    assert_compiles(programs, sizeof programs / sizeof *programs);
}

/* Forms of all ones reach code that those of zeros do not. */
static void every_site_kernel_compiles(void **state)
{
    (void)state;
    int ones[16];
    for (int k = 0; k < 16; k++) ones[k] = 1;
    program programs[KERNEL_COUNT];
    for (int kernel = 0; kernel < KERNEL_COUNT; kernel++)
        programs[kernel] = program_of(kernel, STORAGE_DOUBLE, ones, 1, NULL);
    assert_compiles(programs, KERNEL_COUNT);
}

static void tuned_stencils_compile(void **state)
{
    (void)state;
    const int extents[4] = {32, 32, 32, 32};
    const wilson_arguments half = {.form = {{12, 0, 8, 0, 0}, WILSON_DIVIDE_ADD, 1, 8}};
    const wilson_arguments single = {.form = {{18, 1, 13, 5, 8}, WILSON_ADD_SITE_TERM, 1, 2}};
    const program programs[] = {program_of(KERNEL_wilson, STORAGE_HALF, &half, 2, extents),
                                program_of(KERNEL_wilson, STORAGE_SINGLE, &single, 1, extents)};
    assert_compiles(programs, sizeof programs / sizeof *programs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(plain_kernels_compile),
                                       cmocka_unit_test(every_site_kernel_compiles),
                                       cmocka_unit_test(tuned_stencils_compile)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
