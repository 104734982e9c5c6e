/* Block Arnoldi with Krylov-Schur restarts (Stewart, 2001). It keeps D V = V H + W B, where W is the next
 * block. A restart turns V so that H is triangular, with the wanted values first, and drops the rest.
 *
 * It finds the outline of a spectrum, and would converge there on values that are not the smallest in
 * modulus. So for those, 1 / D takes the place of D. */
#include "eigen/arnoldi.h"

#include "field/block.h"
#include "solver/solve.h"

#include <math.h>
#include <stdlib.h>

typedef double (*sort_key)(double complex value);

static double real_part(double complex value) { return creal(value); }
static double minus_modulus(double complex value) { return -cabs(value); }

typedef struct {
    search search;
    bool inverts;
    trefoil_solver_options solver;
    small_matrix coupling;     /* B */
    small_matrix eigenvectors; /* of the wanted part of H */
} arnoldi_state;

/* A singular site term rules out only the even-odd form. */
static void divide(arnoldi_state *a, field out, field in)
{
    const double useless_residual = 1e-6;
    search *s = &a->search;
    trefoil_solve_result results[TREFOIL_MAX_EIGEN_BLOCK] = {0};
    const solve_job job = {s->job->op, out, in, &a->solver, .results = results};
    solve(&job);
    if (!comm_agree(search_comm(s)) && report_forgive(search_report(s), TREFOIL_ERROR_NUMERIC)) {
        a->solver.even_odd = TREFOIL_EVEN_ODD_NONE;
        solve(&job);
    }
    for (int k = 0; k < s->block; k++) {
        s->job->result->applications += 2 * (int64_t)results[k].iterations;
        if (results[k].outcome != TREFOIL_OUTCOME_CONVERGED && results[k].true_residual > useless_residual)
            report_failure(search_report(s), TREFOIL_ERROR_NUMERIC,
                           "the smallest moduli need solves, but the operator is singular, or nearly so; "
                           "change its mass");
    }
}

static void take_step(arnoldi_state *a)
{
    search *s = &a->search;
    const field next = work_block(s, NEXT_BLOCK), image = work_block(s, IMAGE_BLOCK);
    matrix_copy(matrix_part(s->projection, s->size, 0, s->block, s->size), a->coupling);
    search_append(s);
    if (a->inverts)
        divide(a, image, next);
    else
        search_apply(s, image, next);
    s->job->result->applications += s->block;
    field_copy(next, image, ALL_COLUMNS);
    search_project(s);
    matrix_zero(a->coupling);
    if (s->size < s->dimension)
        sector_dots(next, image, matrix_part(a->coupling, 0, s->size - s->block, s->block, s->block));
}

/* out = a b */
static void multiply(small_matrix out, small_matrix a, small_matrix b)
{
    matrix_zero(out);
    for (int j = 0; j < out.columns; j++)
        for (int k = 0; k < a.columns; k++)
            for (int i = 0; i < out.rows; i++)
                *matrix_entry(out, 0, i, j) += *matrix_entry(a, 0, i, k) * *matrix_entry(b, 0, k, j);
}

/* Sets H and B to the kept parts of these, for vectors that a rotation has given the signs on q's diagonal.
 */
static void keep_relation(arnoldi_state *a, small_matrix triangle, small_matrix coupling, small_matrix q)
{
    search *s = &a->search;
    matrix_zero(s->projection);
    for (int j = 0; j < s->size; j++) {
        const double sign = copysign(1, creal(*matrix_entry(q, 0, j, j)));
        for (int i = 0; i <= j; i++)
            *matrix_entry(s->projection, 0, i, j) =
                sign * copysign(1, creal(*matrix_entry(q, 0, i, i))) * *matrix_entry(triangle, 0, i, j);
        for (int i = 0; i < s->block; i++)
            *matrix_entry(a->coupling, 0, i, j) = sign * *matrix_entry(coupling, 0, i, j);
    }
}

static bool restart(arnoldi_state *a, sort_key key)
{
    search *s = &a->search;
    report *report = search_report(s);
    const int size = s->size, kept = search_kept(s);
    const small_matrix triangle = matrix_create(report, 1, size, size),
                       q = matrix_create(report, 1, size, size),
                       coupling = matrix_create(report, 1, s->block, kept),
                       wanted = matrix_create(report, 1, s->count, s->count);
    matrix_copy(triangle, s->projection);
    if (wanted.data && matrix_schur(search_comm(s), triangle, q, key)) {
        multiply(coupling, matrix_part(a->coupling, 0, 0, s->block, size), q);
        search_restart(s, q, kept);
        keep_relation(a, triangle, coupling, q);
        matrix_copy(wanted, s->projection);
        matrix_triangular_vectors(search_comm(s), wanted, a->eigenvectors);
    }
    free(wanted.data);
    free(coupling.data);
    free(q.data);
    free(triangle.data);
    return report_ok(report);
}

/* Of the wanted Schur vectors together. That bounds the residual of each eigenvector, but for rounding. */
static double estimated_residual(const arnoldi_state *a)
{
    double norm = 0;
    for (int j = 0; j < a->search.count; j++)
        for (int i = 0; i < a->search.block; i++)
            norm = hypot(norm, cabs(*matrix_entry(a->coupling, 0, i, j)));
    return norm;
}

/* A residual r for the value 1 / z of 1 / D is one of z D r for D. The last wanted z is the largest. */
static double magnification(const arnoldi_state *a)
{
    const search *s = &a->search;
    const field image = work_block(s, IMAGE_BLOCK);
    double norms2[TREFOIL_MAX_EIGEN_BLOCK] = {0}, sum = 0;
    search_apply(s, image, work_block(s, NEXT_BLOCK));
    field_norms2(image, norms2);
    for (int k = 0; k < s->block; k++) sum += norms2[k];
    return sqrt(sum) / cabs(*matrix_entry(s->projection, 0, s->count - 1, s->count - 1));
}

/* Returns false if it was cut short. */
static bool iterate(arnoldi_state *a, sort_key key)
{
    search *s = &a->search;
    const trefoil_eigen_options *options = s->job->options;
    const double goal = fmax(options->tolerance / 2, 1e-15);
    search_begin(s, 0, s->job->start);
    for (int restarts = 1;; restarts++) {
        while (s->size + s->block <= s->capacity && report_ok(search_report(s))) take_step(a);
        if (!restart(a, key)) return false;
        const double residual = estimated_residual(a) * (a->inverts ? magnification(a) : 1);
        if (residual <= goal) return true;
        if (restarts >= options->max_restarts ||
            !report_progress(search_report(s), "finding eigenvectors", fmax(0, log(residual) / log(goal))))
            return false;
    }
}

/* Each eigenvector is made of the Schur vectors up to its own, so the last comes first. */
static void publish(arnoldi_state *a)
{
    search *s = &a->search;
    const field vector = field_columns(s->work, 0, 1);
    for (int k = s->count - 1; k >= 0; k--) {
        basis_combine(vector, KEEP_NONE, &s->basis, 0, matrix_part(a->eigenvectors, 0, k, k + 1, 1));
        basis_put(&s->basis, k, vector);
    }
    const small_matrix values = {(double complex *)s->job->values, 1, s->count, 1, s->count, s->count};
    if (search_measure(s, values, s->job->residuals)) judge_residuals(s->job, s->count);
}

bool arnoldi(const eigen_job *job, trefoil_spectrum_end end)
{
    report *report = field_report(job->vectors);
    arnoldi_state a = {.inverts = end == TREFOIL_SMALLEST_MODULUS, .solver = TREFOIL_SOLVER_DEFAULTS};
    a.solver.tolerance = fmin(fmax(job->options->tolerance / 100, 1e-14), 1e-4);
    search_open(&a.search, job, false);
    a.coupling = matrix_create(report, 1, a.search.block, a.search.capacity);
    a.eigenvectors = matrix_create(report, 1, a.search.count, a.search.count);
    if (a.coupling.data && a.eigenvectors.data) {
        if (!iterate(&a, end == TREFOIL_SMALLEST_REAL_PART ? real_part : minus_modulus))
            job->result->outcome = TREFOIL_OUTCOME_MAX_ITERATIONS;
        job->result->degree = 1;
        publish(&a);
    }
    free(a.eigenvectors.data);
    free(a.coupling.data);
    search_close(&a.search);
    return comm_agree(field_device(job->vectors)->comm);
}
