#include "propagator_saved.h"

#include "ranks.h"
#include "result.h"
#include "solves.h"
#include "terminal.h"
#include "values.h"

#include <stdlib.h>

static const option_spec saved_options[] = {
    {"load-propagators", &folder_value, offsetof(saved_settings, propagators),
     .help = "Take the quarks from this folder of --save-propagators, and do not solve for them"},
    {"load-eigenvectors", &folder_value, offsetof(saved_settings, eigenvectors),
     .help = "Take the low modes of --deflate from this folder of --save-eigenvectors"},
    {0},
};

option_group saved_group(saved_settings *settings)
{
    return (option_group){"Saved fields:", saved_options, settings};
}

/* The members of a result that its operator and its source depend on, and those that tell how it was found.
 */
static const char *const operator_keys[] = {"gauge", "smearing", "action",       "phases", "csw",
                                            "mu",    "epsilon",  "ls",           "m5",     "b5",
                                            "c5",    "u0",       "naik_epsilon", NULL};
static const char *const source_keys[] = {
    "origin", "source", "source_momentum", "source_smearing", "dilution", "noise_seed", NULL};
static const char *const solve_keys[] = {"solver", "precision", "solves", "levels", "multigrid", NULL};

static bool has_same(const char *path, const json_t *saved, const json_t *result, const char *key)
{
    const json_t *values[2] = {json_object_get(saved, key), json_object_get(result, key)};
    if (ranks_agree(values[0] == values[1] || json_equal(values[0], values[1]))) return true;
    char *texts[2];
    for (int k = 0; k < 2; k++) texts[k] = json_dumps(values[k], JSON_ENCODE_ANY | JSON_COMPACT);
    print_message("%s: the saved vectors' %s is %s, not %s", path, key, texts[0] ? texts[0] : "none",
                  texts[1] ? texts[1] : "none");
    for (int k = 0; k < 2; k++) free(texts[k]);
    return false;
}

static bool has_all_same(const char *path, const json_t *saved, const json_t *result, const char *const *keys)
{
    for (; *keys; keys++)
        if (!has_same(path, saved, result, *keys)) return false;
    return true;
}

/* Another tolerance rotates the links a little differently. */
static bool has_same_fixing(const char *path, const json_t *saved, const json_t *result)
{
    const json_t *before = json_object_get(saved, "gauge_fixing"),
                 *now = json_object_get(result, "gauge_fixing");
    return !now || ranks_agree(number_in(before, "tolerance") == number_in(now, "tolerance")) ||
           print_message("%s: the saved vectors' --gauge-fix-tol is %g, not %g", path,
                         number_in(before, "tolerance"), number_in(now, "tolerance"));
}

static bool is_same_quark(const char *path, const json_t *saved, const json_t *result)
{
    if (!has_all_same(path, saved, result, operator_keys) || !has_same(path, saved, result, "mass") ||
        !has_all_same(path, saved, result, source_keys) || !has_same_fixing(path, saved, result))
        return false;
    return !json_object_get(result, "source_smearing") || has_same(path, saved, result, "gaussian_stout");
}

static bool is_accurate(const char *path, const json_t *saved, double tolerance)
{
    const double residual = solves_range(saved, "true_residual").most;
    return residual <= tolerance ||
           print_message("%s: the saved propagator has a true residual of %.2e, which is above --tol %g",
                         path, residual, tolerance);
}

bool load_propagator(const campaign_file *file, const saved_settings *settings, int index, double tolerance,
                     json_t *result, trefoil_spinor *quark)
{
    trefoil_spinor *loaded = NULL;
    json_t *saved = NULL;
    const bool done = session_has_memory(file->session, result) &&
                      campaign_load(file, settings->propagators, "propagators", index, &loaded, &saved) &&
                      is_same_quark(file->path, saved, result) && is_accurate(file->path, saved, tolerance) &&
                      session_check(file->session, trefoil_spinor_copy(quark, loaded));
    for (const char *const *key = solve_keys; done && *key; key++)
        json_object_set(result, *key, json_object_get(saved, *key));
    json_decref(saved);
    trefoil_spinor_destroy(loaded);
    return done;
}

/* Modes with one spin are staggered, and serve any mass. */
static bool are_fitting_modes(const campaign_file *file, const trefoil_spinor *vectors, const json_t *saved,
                              const json_t *wanted, int count)
{
    trefoil_spinor_options shape = TREFOIL_SPINOR_DEFAULTS;
    if (!session_check(file->session, trefoil_spinor_describe(vectors, &shape))) return false;
    if (shape.parity != TREFOIL_PARITY_EVEN)
        return print_message("%s: the saved eigenvectors are not those of --operator even-odd", file->path);
    if (!has_all_same(file->path, saved, wanted, operator_keys) ||
        (shape.spins > 1 && !has_same(file->path, saved, wanted, "mass")))
        return false;
    return shape.columns >= count || print_message("%s: --deflate is %d, but only %d eigenvectors are saved",
                                                   file->path, count, shape.columns);
}

bool load_low_modes(const campaign_file *file, const saved_settings *settings, int mass_index, int count,
                    const json_t *wanted, trefoil_operator *dirac, json_t **description)
{
    const session *session = file->session;
    trefoil_spinor *loaded = NULL, *lowest = NULL;
    json_t *saved = NULL;
    double start, end;
    const bool done =
        session_time(session, &start) &&
        campaign_load(file, settings->eigenvectors, "eigenvectors", mass_index, &loaded, &saved) &&
        are_fitting_modes(file, loaded, saved, wanted, count) &&
        session_check(session, trefoil_spinor_view(loaded, 0, count, &lowest)) &&
        session_check(session, trefoil_deflation_adopt(dirac, lowest)) && session_time(session, &end);
    if (done)
        *description =
            json_pack("{s{si sb sf}}", "deflation", "count", count, "loaded", true, "seconds", end - start);
    json_decref(saved);
    trefoil_spinor_destroy(lowest);
    trefoil_spinor_destroy(loaded);
    return done;
}
