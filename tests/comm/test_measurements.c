#include "grids.h"
#include "support/sources.h"

/* Plane waves and noise depend on a site's place in the whole lattice, so each direction is split in turn. */
static void sources_sinks_and_contractions_on_rows_of_ranks(void)
{
    const unsigned channels =
        1 << TREFOIL_CHANNEL_G5 | 1 << TREFOIL_CHANNEL_GXGT | 1 << TREFOIL_CHANNEL_NUCLEON_NEGATIVE;
    for (int mu = 0; mu < 4; mu++) {
        size_t mark = begin_variant("a row in direction %d", mu);
        twin_operator twin =
            make_rough_twin(use_row(mu, least_lattice), action_options(TREFOIL_ACTION_WILSON));
        trefoil_source_options source = moving_source(TREFOIL_SOURCE_POINT, twin.lattice);
        if (mu == 3)
            assert_sources_match_reference(&twin);
        else
            assert_source_matches_reference(&twin, moving_source(TREFOIL_SOURCE_Z4, twin.lattice));
        assert_sinks_match_reference(&twin);
        assert_contractions_match_reference(&twin, source, channels,
                                            (trefoil_contraction_options)TREFOIL_CONTRACTION_DEFAULTS);
        release_since(mark);
    }
}

int main(void)
{
    const test_case cases[] = {TEST_ON(ON_EACH_DEVICE, sources_sinks_and_contractions_on_rows_of_ranks)};
    return run_on_ranks(cases, COUNT(cases));
}
