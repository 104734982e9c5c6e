#include "parts.h"

#include "support/link_formats.h"
#include "support/trials.h"

static trefoil_precision program_precision;

static void check_parts(const twin_operator *twin, trefoil_precision precision)
{
    assert_passes_trials(twin->dirac, trials_of_each_part(&twin->reference, 1), precision);
}

static void check_action(trefoil_operator_options options)
{
    for_each_link_format(make_rough_twin(small_lattice, options), program_precision, check_parts);
}

static void each_part_in_each_link_format(void) { for_each_action(check_action); }

int run_part_tests(trefoil_precision tested)
{
    program_precision = tested;
    const test_case cases[] = {TEST(each_part_in_each_link_format)};
    return run_on_backends(cases, COUNT(cases));
}
