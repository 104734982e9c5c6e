#include "support/checks.h"

#include "support/harness.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_status(trefoil_status status, trefoil_status expected, const char *words, const char *file,
                  int line)
{
    if (status == TREFOIL_OK && expected == TREFOIL_OK) return;
    const char *message = trefoil_context_message(test_context());
    if (status != expected) fail_at(file, line, "status %d instead of %d: %s", status, expected, message);
    if (!*message || !strstr(message, words)) fail_at(file, line, "\"%s\" lacks \"%s\"", message, words);
}

void check_at_most(double value, double limit, const char *text, const char *file, int line)
{
    if (!(value <= limit)) fail_at(file, line, "%s is %.6g, and should be at most %.6g", text, value, limit);
}

void check_near(double complex value, double complex expected, double tolerance, const char *text,
                const char *file, int line)
{
    if (cabs(value - expected) <= tolerance) return;
    fail_at(file, line, "%s is %.16g%+.16gi, and should be within %.3g of %.16g%+.16gi", text, creal(value),
            cimag(value), tolerance, creal(expected), cimag(expected));
}
