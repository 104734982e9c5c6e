#include "support/link_formats.h"

void for_each_link_format(twin_operator twin, trefoil_precision precision,
                          void (*check)(const twin_operator *twin, trefoil_precision precision))
{
    static const int formats[] = {18, 12, 8};
    trefoil_operator_options options = twin.reference.options;
    for (int f = 0; f < COUNT(formats); f++) {
        size_t mark = begin_variant("%d reals", formats[f]);
        options.link_reals = formats[f];
        twin.dirac = make_operator(twin.gauge, options);
        int reals = 0;
        assert_ok(trefoil_operator_link_reals(twin.dirac, precision, 1, &reals));
        assert_int_equal(reals, formats[f]);
        check(&twin, precision);
        release_since(mark);
    }
}
