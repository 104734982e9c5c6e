#include "parts.h"

#include "link_formats.h"

static trefoil_precision program_precision;

static bool acts_on(trefoil_part part, trefoil_parity parity)
{
    if (part == TREFOIL_PART_FULL) return parity == TREFOIL_PARITY_BOTH;
    return part < TREFOIL_PART_EVEN_ODD || parity != TREFOIL_PARITY_BOTH;
}

static void check_parts(const twin_operator *twin, trefoil_precision precision)
{
    for (trefoil_part part = TREFOIL_PART_FULL; part <= TREFOIL_PART_EVEN_ODD_SYMMETRIC; part++)
        for (trefoil_parity parity = TREFOIL_PARITY_BOTH; parity <= TREFOIL_PARITY_ODD; parity++) {
            if (!acts_on(part, parity)) continue;
            assert_matches_reference(twin, (application){part, parity, false, precision}, 1);
            assert_matches_reference(twin, (application){part, parity, true, precision}, 1);
        }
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
