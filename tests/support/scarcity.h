/* Watches the library's calls of the C allocator, which on a CPU also serves the device, and refuses one.
 * A program that uses this is linked by watch_allocations() in tests/CMakeLists.txt. */
#pragma once

#include <stdbool.h>

typedef struct {
    int asked, held; /* blocks */
    bool has_refused;
} allocation_tally;

/* Begins a tally. The allocation of that number, counted from 1, fails, and then all of its size do. */
void watch_allocations(int refused);

/* From now on, none fails. Returns whether one had. */
bool relent(void);

allocation_tally end_watch(void);
