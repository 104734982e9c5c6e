/* The processes that run the command: those that an MPI launcher started, or just this one.
 * They all take the same path through it, so what only one can see must be agreed before it is acted on. */
#pragma once

#include <stdbool.h>

/* Starts MPI only under a launcher. Returns what stops the ranks from working together, or null. */
const char *ranks_start(void);

/* Collective. Leaves each process on its own. */
void ranks_stop(void);

/* For the options of a context. */
const void *ranks_communicator(void);

int ranks_count(void);
bool is_first_rank(void);

/* Collective: they return when every rank has called. */
double ranks_largest(double value);
static inline bool ranks_agree(bool holds_here) { return ranks_largest(!holds_here) == 0 && holds_here; }
