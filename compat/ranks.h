/* MILC's ranks, and the end of the job after an error. */
#pragma once

#include <stdbool.h>

/* As qudaSetMPICommHandle() was given it. */
const void *milc_communicator(void);

bool is_first_rank(void);

/* Collective. */
bool on_any_rank(bool condition);

/* One rank may call it alone. */
__attribute__((format(printf, 1, 2))) _Noreturn void stop(const char *format, ...);
