#include "support/precisions.h"

#include "support/harness.h"

static const struct {
    const char *name;
    double rounding;
} precisions[] = {
    [TREFOIL_PRECISION_AUTO] = {"auto", 0},
    [TREFOIL_PRECISION_DOUBLE] = {"double", 0x1p-53},
    [TREFOIL_PRECISION_SINGLE] = {"single", 0x1p-24},
    [TREFOIL_PRECISION_HALF] = {"half", 0x1p-15},
};

const char *precision_name(trefoil_precision precision) { return precisions[precision].name; }

double rounding(trefoil_precision precision) { return precisions[precision].rounding; }

trefoil_precision lower_precision(trefoil_precision a, trefoil_precision b)
{
    return rounding(a) > rounding(b) ? a : b;
}

void for_each_precision(void (*check)(trefoil_precision precision))
{
    for (trefoil_precision precision = TREFOIL_PRECISION_DOUBLE; precision <= TREFOIL_PRECISION_HALF;
         precision++) {
        size_t mark = begin_variant("%s", precision_name(precision));
        check(precision);
        release_since(mark);
    }
}
