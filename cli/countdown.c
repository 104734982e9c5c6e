#include "countdown.h"

#include "clock.h"
#include "terminal.h"

#include <math.h>
#include <stdio.h>

static const double quiet_seconds = 10;

countdown countdown_start(int done, int total, bool always)
{
    const double now = clock_seconds();
    return (countdown){done, total, always, .last_step = now, .last_told = now};
}

static void tell(const countdown *countdown, double seconds)
{
    const long minutes = lround(seconds / 60), hours = lround(seconds / 3600);
    char left[64];
    if (seconds < 100)
        snprintf(left, sizeof left, "%.0f s", ceil(seconds));
    else if (minutes < 100)
        snprintf(left, sizeof left, "%ld min", minutes);
    else if (hours < 48)
        snprintf(left, sizeof left, "%ld h %ld min", minutes / 60, minutes % 60);
    else
        snprintf(left, sizeof left, "%ld days %ld h", hours / 24, hours % 24);
    print_message("%d of %d files done, about %s left", countdown->done, countdown->total, left);
}

/* The first file also pays for compiling and tuning, so it counts only until there is a second. */
void countdown_step(countdown *countdown, bool is_typical)
{
    const double now = clock_seconds();
    if (is_typical && ++countdown->timed == 2) countdown->timed_seconds = 0;
    if (is_typical) countdown->timed_seconds += now - countdown->last_step;
    countdown->last_step = now;
    const int left = countdown->total - ++countdown->done;
    if (!left || !is_typical || !(countdown->always || now - countdown->last_told >= quiet_seconds)) return;
    countdown->last_told = now;
    tell(countdown, left * countdown->timed_seconds / fmax(1, countdown->timed - 1));
}
