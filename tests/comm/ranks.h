/* Tests that all the ranks of an MPI run go through together. */
#pragma once

#include "support/fields.h"

#include <mpi.h>

/* As run_on_backends(). The first failure on any rank ends the run. */
int run_on_ranks(const test_case *cases, int count);

/* These and the functions below are about the communicator in use: at first MPI_COMM_WORLD. */
int own_rank(void);
int rank_count(void);
bool is_last_rank(void);

/* Uses a part of the communicator, as MPI_Comm_split() makes it, for as long as that is kept. */
void use_split_communicator(int colour, int key);

/* The current back end on the communicator. On a GPU all directions get halos, so that all grids share
 * their kernels. */
trefoil_context_options shared_options(void);

/* Rank 0's text. */
const char *shared_text(const char *text);

/* Collective. A kept folder of the first rank's, which is removed only once every rank has done with it. */
const char *shared_folder(void);

void assert_same_on_all(const void *bytes, size_t count);

/* Asserts that all ranks got this status and the same message, and returns the status. */
trefoil_status agreed(trefoil_status status);
