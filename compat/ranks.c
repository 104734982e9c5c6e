#include "ranks.h"

#include <quda_milc_interface.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef TREFOIL_HAS_MPI
#include <mpi.h>
#endif

static const void *handle;

void qudaSetMPICommHandle(void *communicator) { handle = communicator; }

const void *milc_communicator(void) { return handle; }

bool is_first_rank(void)
{
    int rank = 0;
#ifdef TREFOIL_HAS_MPI
    if (handle) MPI_Comm_rank(*(const MPI_Comm *)handle, &rank);
#endif
    return rank == 0;
}

bool on_any_rank(bool condition)
{
#ifdef TREFOIL_HAS_MPI
    if (handle) MPI_Allreduce(MPI_IN_PLACE, &condition, 1, MPI_C_BOOL, MPI_LOR, *(const MPI_Comm *)handle);
#endif
    return condition;
}

void stop(const char *format, ...)
{
    char cause[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "Trefoil: error: %s\n", cause);
#ifdef TREFOIL_HAS_MPI
    if (handle) MPI_Abort(*(const MPI_Comm *)handle, EXIT_FAILURE);
#endif
    exit(EXIT_FAILURE);
}
