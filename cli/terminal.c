#include "terminal.h"

#include "clock.h"
#include "commands.h"
#include "ranks.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static const double first_delay = 0.5, redraw_interval = 0.1;
static double next_draw; /* 0 until work begins */
static bool progress_is_shown;

bool silence_other_ranks(void)
{
    return ranks_agree(is_first_rank() || freopen("/dev/null", "w", stdout)) ||
           print_message("a rank cannot open /dev/null");
}

void show_progress(const char *task, double fraction)
{
    double now = clock_seconds();
    if (next_draw == 0) next_draw = now + first_delay;
    if (now < next_draw) return;
    next_draw = now + redraw_interval;
    progress_is_shown = is_first_rank() && isatty(STDERR_FILENO);
    if (progress_is_shown) fprintf(stderr, ERASE_LINE "%3.0f%% %.72s", 100 * fraction, task);
}

void clear_progress(void)
{
    if (progress_is_shown) fputs(ERASE_LINE, stderr);
    progress_is_shown = false;
    next_draw = 0;
}

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments)
{
    if (!is_first_rank()) return;
    clear_progress();
    fputs("trefoil: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

bool print_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    return false;
}

void usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    exit(STATUS_USAGE);
}

void flush_output(void)
{
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    int cause = errno;
    if (ranks_agree(written)) return;
    print_message("cannot write to standard output: %s", strerror(cause));
    ranks_stop();
    _exit(STATUS_FAILED); /* this also runs as an exit handler, which must not call exit() */
}
