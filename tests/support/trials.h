/* The reference's answers for all uses of an operator, worked out once for many contexts and precisions. */
#pragma once

#include "support/operators.h"

typedef struct {
    trial *at;
    int count;
} trials;

/* Each part and its adjoint, on each parity that it acts on. */
trials trials_of_each_part(const reference_dirac *reference, int columns);

void assert_passes_trials(trefoil_operator *dirac, trials posed, trefoil_precision precision);
void assert_passes_trials_in_each_precision(trefoil_operator *dirac, trials posed);
