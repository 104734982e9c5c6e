/* The lowest eigenvectors of an operator's positive part, on the sites of the job's vectors. */
#pragma once

#include "eigen/search.h"

/* Collective. Adds to the counts in the job's result, which starts zeroed. */
bool lanczos(const eigen_job *job);
