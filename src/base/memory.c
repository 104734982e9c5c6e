#include "base/memory.h"

#include <stdlib.h>

void *host_allocate(report *report, size_t count, size_t size, const char *purpose)
{
    if (!report_ok(report)) return NULL;
    void *memory = calloc(count ? count : 1, size);
    if (!memory) memory_is_short(report, (double)count * (double)size, "host memory", purpose);
    return memory;
}

bool memory_is_short(report *report, double bytes, const char *where, const char *purpose)
{
    return report_failure(report, TREFOIL_ERROR_MEMORY, "out of %s: %.0f bytes (%.3g GiB) wanted for %s",
                          where, bytes, bytes / (1 << 30), purpose);
}
