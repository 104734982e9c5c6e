#include "support/solves.h"

#include <limits.h>
#include <math.h>

enum { MOST_COLUMNS = 4 };

/* One of the library's operators plus a shift. It never asserts: that would jump out of the library. */
typedef struct {
    trefoil_operator *dirac;
    double shift;
    int calls_left;
    trefoil_precision lowest_seen;
} wrapper;

static bool apply_wrapper(void *user, trefoil_spinor *out, const trefoil_spinor *in, bool adjoint)
{
    wrapper *self = user;
    trefoil_spinor_options shape = TREFOIL_SPINOR_DEFAULTS;
    if (self->calls_left-- <= 0 || trefoil_spinor_describe(in, &shape) != TREFOIL_OK) return false;
    self->lowest_seen = lower_precision(self->lowest_seen, shape.precision);
    double complex shifts[MOST_COLUMNS];
    for (int j = 0; j < MOST_COLUMNS; j++) shifts[j] = self->shift;
    return trefoil_operator_apply(self->dirac, TREFOIL_PART_FULL, adjoint, out, in) == TREFOIL_OK &&
           trefoil_spinor_axpy((const double *)shifts, in, out) == TREFOIL_OK;
}

static trefoil_operator *make_custom(wrapper *state, trefoil_precision lowest)
{
    trefoil_custom_options options = TREFOIL_CUSTOM_DEFAULTS;
    options.apply = apply_wrapper;
    options.user = state;
    options.lowest_precision = lowest;
    trefoil_operator *custom = NULL;
    assert_ok(trefoil_operator_create_custom(test_context(), &options, &custom));
    return keep_operator(custom);
}

/* The clover operator, made from one without a mass. */
static twin_operator custom_twin(wrapper *state, trefoil_precision lowest)
{
    twin_operator twin = make_clover_twin(fitting_lattice());
    trefoil_operator_options massless = twin.reference.options;
    massless.mass = 0;
    *state = (wrapper){make_operator(twin.gauge, massless), twin.reference.options.mass, INT_MAX,
                       TREFOIL_PRECISION_DOUBLE};
    twin.dirac = make_custom(state, lowest);
    return twin;
}

static void check_solve(const twin_operator *twin, trefoil_solver_options options)
{
    reference_spinor b = reference_spinor_random(twin->lattice, 2, 5);
    reference_axpy(-1, reference_column(b, 0), reference_column(b, 0));
    assert_solves(twin, b, options);
}

static void check_lowest_precision(trefoil_precision lowest)
{
    wrapper state;
    twin_operator twin = custom_twin(&state, lowest);
    for_each_solver(&twin, lowest, check_solve);
    check_solve(&twin, default_solver);
    assert_int_equal(state.lowest_seen, lowest);
}

static void each_solver_takes_a_custom_operator(void) { for_each_precision(check_lowest_precision); }

static void a_custom_operator_can_be_applied(void)
{
    wrapper state;
    twin_operator twin = custom_twin(&state, TREFOIL_PRECISION_DOUBLE);
    operator_use use = full_operator(TREFOIL_PRECISION_DOUBLE);
    assert_matches_reference(&twin, use, 2);
    use.adjoint = true;
    assert_matches_reference(&twin, use, 2);
    assert_refused(trefoil_operator_apply(twin.dirac, TREFOIL_PART_HOP, false, make_spinor(twin.lattice, 1),
                                          make_spinor(twin.lattice, 1)));
    trefoil_spinor *odd = make_spinor_as(twin.lattice, 2, TREFOIL_PRECISION_DOUBLE, TREFOIL_PARITY_ODD);
    assert_refused(trefoil_operator_apply(twin.dirac, TREFOIL_PART_FULL, false, make_view(odd, 0, 1),
                                          make_view(odd, 1, 1)));
}

static trefoil_status try_to_solve(const twin_operator *twin, trefoil_solver_options options,
                                   trefoil_solve_result *result)
{
    trefoil_spinor *b = upload_spinor(reference_spinor_random(twin->lattice, 1, 5));
    return trefoil_solve(twin->dirac, make_spinor(twin->lattice, 1), b, &options, result);
}

static wrapper faulty;

static void check_giving_up(const twin_operator *twin, trefoil_solver_options options)
{
    trefoil_solve_result result;
    for (int calls = 0; calls <= 6; calls += 3) {
        faulty.calls_left = calls;
        assert_fails(try_to_solve(twin, options, &result), TREFOIL_ERROR_INTERRUPTED, "");
        assert_int_equal(faulty.calls_left, -1);
    }
}

static void a_custom_operator_may_give_up(void)
{
    twin_operator twin = custom_twin(&faulty, TREFOIL_PRECISION_SINGLE);
    for_each_solver(&twin, TREFOIL_PRECISION_SINGLE, check_giving_up);
    faulty.calls_left = INT_MAX;
    check_solve(&twin, default_solver);
}

static void check_no_false_success(const twin_operator *twin, trefoil_solver_options options)
{
    trefoil_solve_result result;
    faulty.calls_left = 2000;
    trefoil_status status = try_to_solve(twin, options, &result);
    if (status == TREFOIL_OK)
        assert_int_equal(result.outcome, TREFOIL_OUTCOME_STAGNATED);
    else
        assert_fails(status, TREFOIL_ERROR_NUMERIC, "");
}

static void an_operator_that_gives_nan_ends_the_solve_promptly(void)
{
    twin_operator twin = custom_twin(&faulty, TREFOIL_PRECISION_SINGLE);
    faulty.shift = NAN;
    for_each_solver(&twin, TREFOIL_PRECISION_SINGLE, check_no_false_success);
}

int main(void)
{
    const test_case cases[] = {
        TEST(each_solver_takes_a_custom_operator),
        TEST(a_custom_operator_can_be_applied),
        TEST(a_custom_operator_may_give_up),
        TEST(an_operator_that_gives_nan_ends_the_solve_promptly),
    };
    return run_on_backends(cases, COUNT(cases));
}
