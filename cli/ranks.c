#include "ranks.h"

#include <stdlib.h>

static int own_rank, rank_count = 1;

int ranks_count(void) { return rank_count; }
bool is_first_rank(void) { return own_rank == 0; }

static bool has_launcher(void)
{
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

#ifdef TREFOIL_HAS_MPI

#include <mpi.h>

static bool started;
static MPI_Comm world;

const char *ranks_start(void)
{
    if (!has_launcher()) return NULL;
    int threading;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading) != MPI_SUCCESS)
        return "MPI cannot be started";
    started = true;
    world = MPI_COMM_WORLD;
    MPI_Comm_rank(world, &own_rank);
    MPI_Comm_size(world, &rank_count);
    return ranks_agree(threading >= MPI_THREAD_FUNNELED) ? NULL : "this MPI library does not allow threads";
}

void ranks_stop(void)
{
    if (started) MPI_Finalize();
    started = false;
}

const void *ranks_communicator(void) { return started ? &world : NULL; }

double ranks_largest(double value)
{
    if (started) MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, world);
    return value;
}

#else

static bool variable_exceeds(const char *name, long bound)
{
    const char *text = getenv(name);
    return text && strtol(text, NULL, 10) > bound;
}

/* PMIx does not put the number of ranks in the environment, but the launchers that use it do. */
static bool has_other_ranks(void)
{
    return variable_exceeds("OMPI_COMM_WORLD_SIZE", 1) || variable_exceeds("PMI_SIZE", 1) ||
           variable_exceeds("SLURM_STEP_NUM_TASKS", 1) || variable_exceeds("PMIX_RANK", 0) ||
           variable_exceeds("PMI_RANK", 0);
}

const char *ranks_start(void)
{
    return has_launcher() && has_other_ranks() ? "this build has no MPI, and cannot run on several ranks"
                                               : NULL;
}

void ranks_stop(void) {}
const void *ranks_communicator(void) { return NULL; }
double ranks_largest(double value) { return value; }

#endif
