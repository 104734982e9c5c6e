/* The stages of a solve. Columns that stall in one wait for the next, which has a higher precision or another
 * method. */
#include "solver/solve.h"

#include "solver/stage.h"

#include <math.h>

static void open_method(mixed_solve *s, linop *op)
{
    const field x = s->outer.x;
    const system_request request = {x.domain,
                                    reshaped(x.shape, s->stage.storage, x.shape.parity, x.shape.columns),
                                    s->stage.even_odd,
                                    .whole_columns = s->whole_columns,
                                    .multigrid = s->stage.solver == TREFOIL_SOLVER_MULTIGRID,
                                    .deflated = s->stage.solver == TREFOIL_SOLVER_CG &&
                                                s->stage.even_odd != TREFOIL_EVEN_ODD_SYMMETRIC};
    krylov_close(&s->inner);
    if (request.multigrid) s->multigrid_cost = INFINITY;
    s->stage_options = stage_options(&s->stage, s->outer.options);
    linear_system *system = op->open_system(op, &request);
    krylov_open(&s->inner, method_for(s->stage.solver, system), system, &request, &s->stage_options);
    s->stage.is_deflated = system && system->modes;
    if (system) outer_use_system(&s->outer, system);
}

/* `auto` does without multigrid if memory is too short for it. */
static bool open_stage(mixed_solve *s, linop *op)
{
    device *device = field_device(s->outer.x);
    const bool is_optional =
        s->stage.solver == TREFOIL_SOLVER_MULTIGRID && s->outer.options->solver == TREFOIL_SOLVER_AUTO;
    open_method(s, op);
    if (is_optional && !comm_agree(device->comm) && report_forgive(device->report, TREFOIL_ERROR_MEMORY)) {
        krylov_close(&s->inner);
        op->give_room(op);
        s->stage = first_stage(op, s->outer.options, INFINITY);
        open_method(s, op);
    }
    return report_ok(device->report);
}

/* Runs a stage, and returns whether another follows. */
static bool finish_stage(mixed_solve *s, int first_storage)
{
    const bool made_way = run_stage(s);
    if (!any_may_iterate(s)) return false;
    if (made_way) s->stage = multigrid_stage(first_storage);
    return made_way || next_stage(&s->stage, s->outer.options);
}

static void begin_results(mixed_solve *s, const solve_job *job)
{
    const trefoil_precision precision = precision_of(s->stage.storage);
    const trefoil_solve_result fresh = {.solver = s->stage.solver,
                                        .precision = precision,
                                        .final_solver = s->stage.solver,
                                        .final_precision = precision};
    for (int k = 0; k < s->outer.count; k++) {
        s->outer.columns[k].result = job->continues ? job->results[k] : fresh;
        s->outer.columns[k].result.outcome = TREFOIL_OUTCOME_CONVERGED;
    }
}

static void run_stages(mixed_solve *s, const solve_job *job)
{
    outer_solve *outer = &s->outer;
    linop *op = job->op;
    const int first_storage = s->stage.storage;
    if (!open_stage(s, op)) return;
    begin_results(s, job);
    if (outer->options->use_guess && choose_columns(outer, is_unfinished)) accept_guesses(outer);
    while (finish_stage(s, first_storage) && open_stage(s, op)) continue;
    if (report_ok(field_report(outer->x))) give_up(outer);
}

bool solve(const solve_job *job)
{
    const field x = job->x;
    trefoil_solver_options options = *job->options;
    options.use_guess |= job->continues;
    mixed_solve s = {.done = job->done,
                     .whole_columns = job->whole_columns ? job->whole_columns : x.shape.columns};
    const bool may_choose = job->op->multigrid_cost && options.solver == TREFOIL_SOLVER_AUTO &&
                            options.even_odd == TREFOIL_EVEN_ODD_AUTO;
    s.multigrid_cost = may_choose ? job->op->multigrid_cost(job->op, s.whole_columns) : INFINITY;
    s.stage = first_stage(job->op, &options, s.multigrid_cost);
    s.scales = device_allocate(field_device(x), x.shape.columns * sizeof *s.scales, "a solver's columns");
    if (outer_open(&s.outer, x, job->b, &options)) run_stages(&s, job);
    const bool ok = report_ok(field_report(x));
    for (int k = 0; ok && k < s.outer.count; k++) job->results[k] = s.outer.columns[k].result;
    krylov_close(&s.inner);
    outer_close(&s.outer);
    device_release(field_device(x), s.scales);
    return ok;
}
