/* What comm.c needs of MPI. The build takes either mpi.c or alone.c. Only processes_join() is called unless
 * it has succeeded. */
#pragma once

#include "comm/comm.h"

/* Sets the ranks, the sizes and `own`. On failure there is nothing to leave. */
bool processes_join(comm *comm, const void *communicator);
void processes_leave(comm *comm);

/* Collective, whether or not a rank has failed. */
void processes_sum(const comm *comm, double *values, size_t count);
int processes_least(const comm *comm, int value);
void processes_broadcast(const comm *comm, int root, void *bytes, int count);

void processes_start(const comm *comm, comm_exchange *exchange, const comm_message *message, int tag);
void processes_wait(comm_exchange *exchange);
