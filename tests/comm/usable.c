#include "usable.h"

#include "support/measurements.h"

void assert_usable(reference_lattice lattice)
{
    size_t mark = keep_mark();
    twin_operator twin = make_rough_twin(lattice, compressed_options(TREFOIL_ACTION_WILSON));
    assert_matches_reference(&twin, full_operator(TREFOIL_PRECISION_SINGLE), 1);
    assert_observables_match_reference(twin.reference.gauge);
    release_since(mark);
}
