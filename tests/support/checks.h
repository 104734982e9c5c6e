/* cmocka, and assertions that explain the library's failures. A NaN fails each numerical one. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <trefoil/trefoil.h>

#define assert_that(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))

/* These three read the message of test_context(). It must contain `words`, or at least not be empty. */
#define assert_ok(call) check_status(call, TREFOIL_OK, "", __FILE__, __LINE__)
#define assert_fails(call, status, words) check_status(call, status, words, __FILE__, __LINE__)
#define assert_refused(call) assert_fails(call, TREFOIL_ERROR_ARGUMENT, "")

#define assert_at_most(value, limit) check_at_most(value, limit, #value, __FILE__, __LINE__)

/* For real and complex numbers. */
#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, #value, __FILE__, __LINE__)

__attribute__((format(printf, 3, 4))) _Noreturn void fail_at(const char *file, int line, const char *format,
                                                             ...);
void check_status(trefoil_status status, trefoil_status expected, const char *words, const char *file,
                  int line);
void check_at_most(double value, double limit, const char *text, const char *file, int line);
void check_near(double _Complex value, double _Complex expected, double tolerance, const char *text,
                const char *file, int line);
