/* Eigenvectors of an operator that need not be hermitian. */
#pragma once

#include "eigen/search.h"

/* Collective. For a job of one sector, on both parities, whose result starts zeroed. */
bool arnoldi(const eigen_job *job, trefoil_spectrum_end end);
