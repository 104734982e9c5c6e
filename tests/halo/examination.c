#include "examination.h"

typedef struct {
    reference_dirac reference;
    trials posed;
    trefoil_precision precision;
} examination;

static void examine(const void *subject)
{
    const examination *exam = subject;
    trefoil_operator *dirac = make_operator(upload_gauge(exam->reference.gauge), exam->reference.options);
    assert_passes_trials(dirac, exam->posed, exam->precision);
}

void examine_with_halos(unsigned on_gpu, reference_dirac reference, trials posed, trefoil_precision precision)
{
    for_each_halo_choice(on_gpu, examine, &(examination){reference, posed, precision});
}
