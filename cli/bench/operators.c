/* The rows that apply an operator. */
#include "names.h"
#include "timing.h"
#include "verify.h"

/* The counts are for each site of one parity, with 12-real links and a 56-real clover term. */
typedef struct {
    trefoil_action action;
    trefoil_part part;
    trefoil_parity in, out;
    int shared_reals; /* of links and clover terms, which all columns use */
    int spinors;      /* read or written, for each column */
    int flops;        /* for each column */
} operator_kind;

static const operator_kind hop = {
    TREFOIL_ACTION_WILSON, TREFOIL_PART_HOP, TREFOIL_PARITY_ODD, TREFOIL_PARITY_EVEN, 8 * 12, 2, 1320};
static const operator_kind even_odd_clover = {TREFOIL_ACTION_CLOVER, TREFOIL_PART_EVEN_ODD_SYMMETRIC,
                                              TREFOIL_PARITY_EVEN,   TREFOIL_PARITY_EVEN,
                                              2 * (8 * 12 + 56),     5,
                                              2 * (1320 + 504) + 48};

typedef struct {
    trefoil_operator *dirac;
    trefoil_part part;
    trefoil_spinor *out, *in;
} application;

static trefoil_status apply(void *arguments)
{
    const application *call = arguments;
    return trefoil_operator_apply(call->dirac, call->part, false, call->out, call->in);
}

static bool verify_application(trial *trial, const operator_kind *kind, const application *timed)
{
    trefoil_operator_options uncompressed = trial_action(trial, kind->action);
    uncompressed.link_reals = 18;
    application reference = {.part = kind->part};
    bool right = trial_check(trial, trefoil_operator_create(trial->gauge, &uncompressed, &reference.dirac)) &&
                 trial_make_double_copy(trial, timed->in, &reference.in) &&
                 trial_make_zeros(trial, TREFOIL_PRECISION_DOUBLE, kind->out, &reference.out) &&
                 trial_check(trial, apply(&reference)) && verify_spinor(trial, timed->out, reference.out);
    trefoil_operator_destroy(reference.dirac);
    return right;
}

static bool measure_operator(trial *trial, const operator_kind *kind)
{
    int columns = trial->row->columns;
    trial->bytes =
        kind->shared_reals * trial_real_bytes(trial) + columns * kind->spinors * trial_spinor_bytes(trial);
    trial->flops = columns * kind->flops;
    trial_note(trial, json_pack("{ss}", "precision", precision_names[trial->precision]));
    if (!trial_make_operator(trial, kind->action, false)) return false;
    application timed = {.dirac = trial->dirac, .part = kind->part};
    return trial_make_random(trial, trial->precision, kind->in, &timed.in) &&
           trial_make_zeros(trial, trial->precision, kind->out, &timed.out) &&
           time_calls(trial, apply, &timed) && trial_note_link_reals(trial, trial->precision) &&
           verify_application(trial, kind, &timed);
}

bool measure_hop(trial *trial) { return measure_operator(trial, &hop); }
bool measure_clover(trial *trial) { return measure_operator(trial, &even_odd_clover); }
