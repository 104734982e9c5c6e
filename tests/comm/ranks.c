#include "ranks.h"

#include "support/shares.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static MPI_Comm communicator;

static void merge_bytes(void *bytes, size_t count)
{
    MPI_Allreduce(MPI_IN_PLACE, bytes, (int)count, MPI_BYTE, MPI_BOR, communicator);
}

int run_on_ranks(const test_case *cases, int count)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    communicator = MPI_COMM_WORLD;
    merge_over_ranks = merge_bytes;
    stop_at_first_failure();
    if (own_rank() > 0 && !freopen("/dev/null", "w", stdout)) return EXIT_FAILURE;
    int status = run_on_backends(cases, count);
    MPI_Finalize();
    return status;
}

int own_rank(void)
{
    int rank;
    MPI_Comm_rank(communicator, &rank);
    return rank;
}

int rank_count(void)
{
    int count;
    MPI_Comm_size(communicator, &count);
    return count;
}

bool is_last_rank(void) { return own_rank() == rank_count() - 1; }

static void return_to_communicator(void *earlier)
{
    MPI_Comm_free(&communicator);
    communicator = *(MPI_Comm *)earlier;
}

void use_split_communicator(int colour, int key)
{
    MPI_Comm *earlier = kept_memory(1, sizeof(MPI_Comm));
    *earlier = communicator;
    MPI_Comm_split(*earlier, colour, key, &communicator);
    keep(earlier, return_to_communicator);
}

trefoil_context_options shared_options(void)
{
    trefoil_context_options options = backend_options();
    options.communicator = &communicator;
    options.forced_halos = is_on_gpu() ? 15 : 0;
    return options;
}

static void *copy_from_first_rank(const void *bytes, size_t *count)
{
    MPI_Bcast(count, sizeof *count, MPI_BYTE, 0, communicator);
    void *copy = kept_memory(*count, 1);
    if (own_rank() == 0) memcpy(copy, bytes, *count);
    MPI_Bcast(copy, (int)*count, MPI_BYTE, 0, communicator);
    return copy;
}

const char *shared_text(const char *text)
{
    size_t count = strlen(text) + 1;
    return copy_from_first_rank(text, &count);
}

static void wait_for_all(void *unused)
{
    (void)unused;
    MPI_Barrier(communicator);
}

const char *shared_folder(void)
{
    const char *folder = shared_text(kept_folder());
    return keep((void *)folder, wait_for_all);
}

void assert_same_on_all(const void *bytes, size_t count)
{
    size_t first_count = count;
    const void *first = copy_from_first_rank(bytes, &first_count);
    assert_int_equal(count, first_count);
    assert_memory_equal(bytes, first, count);
}

trefoil_status agreed(trefoil_status status)
{
    const char *outcome = kept_text("%d: %s", status, status ? trefoil_context_message(test_context()) : "");
    assert_string_equal(outcome, shared_text(outcome));
    return status;
}
