#include "measure/propagator.h"

#include "measure/source.h"
#include "solver/solve.h"

static bool solve_batch(linop *op, const int origin[4], const trefoil_solver_options *options, field batch,
                        int first, trefoil_solve_result *results)
{
    field source = field_create(batch.domain, batch.shape, "the sources");
    if (set_point_source(source, origin, first))
        solve(op, batch, source, options, first, PROPAGATOR_COLUMNS, results + first);
    field_release(&source);
    return comm_agree(field_device(batch)->comm);
}

/* A column's result does not depend on its batch, so running short of memory only costs time. */
bool solve_propagator(linop *op, const int origin[4], const trefoil_solver_options *options, field propagator,
                      trefoil_solve_result *results)
{
    report *report = field_report(propagator);
    int width = PROPAGATOR_COLUMNS;
    for (int first = 0; first < PROPAGATOR_COLUMNS;) {
        const int count = PROPAGATOR_COLUMNS - first < width ? PROPAGATOR_COLUMNS - first : width;
        if (solve_batch(op, origin, options, field_columns(propagator, first, count), first, results)) {
            first += count;
            continue;
        }
        if (report->status != TREFOIL_ERROR_MEMORY || width == 1) return false;
        report_clear(report);
        do width--;
        while (PROPAGATOR_COLUMNS % width);
    }
    return true;
}
