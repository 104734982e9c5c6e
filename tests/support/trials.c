#include "support/trials.h"

enum { MOST_TRIALS = (TREFOIL_PART_EVEN_ODD_SYMMETRIC + 1) * (TREFOIL_PARITY_ODD + 1) * 2 };

static bool acts_on(trefoil_part part, trefoil_parity parity)
{
    if (part == TREFOIL_PART_FULL) return parity == TREFOIL_PARITY_BOTH;
    return part < TREFOIL_PART_EVEN_ODD || parity != TREFOIL_PARITY_BOTH;
}

trials trials_of_each_part(const reference_dirac *reference, int columns)
{
    trials made = {kept_memory(MOST_TRIALS, sizeof(trial)), 0};
    for (trefoil_part part = TREFOIL_PART_FULL; part <= TREFOIL_PART_EVEN_ODD_SYMMETRIC; part++)
        for (trefoil_parity parity = TREFOIL_PARITY_BOTH; parity <= TREFOIL_PARITY_ODD; parity++)
            for (int adjoint = 0; adjoint < 2 && acts_on(part, parity); adjoint++) {
                application use = {part, parity, adjoint, TREFOIL_PRECISION_DOUBLE};
                made.at[made.count++] = make_trial(reference, use, columns);
            }
    return made;
}

void assert_passes_trials(trefoil_operator *dirac, trials posed, trefoil_precision precision)
{
    for (int t = 0; t < posed.count; t++) {
        trial one = posed.at[t];
        one.use.precision = precision;
        assert_passes_trial(dirac, one);
    }
}

void assert_passes_trials_in_each_precision(trefoil_operator *dirac, trials posed)
{
    for (trefoil_precision precision = TREFOIL_PRECISION_DOUBLE; precision <= TREFOIL_PRECISION_HALF;
         precision++)
        assert_passes_trials(dirac, posed, precision);
}
