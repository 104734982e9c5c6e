/* Launches site kernels: each kind of launch is planned once, and its sums are finished on the GPU. */
#include "backend/cuda/cuda.h"
#include "base/memory.h"
#include "kernels/cuda/finish.h"

#include <stdlib.h>
#include <string.h>

enum { UNTUNED_SITES = 8 * 8 * 8 * 8, MOST_FORM_INTS = 16 };

typedef struct {
    int kernel, storage, tuned, columns, parities, extent[4], form[MOST_FORM_INTS];
} plan_key;

struct plan {
    plan_key key;
    launch_choice choice;
    void *function;
    plan *next;
};

static plan_key key_of(const launch *launch)
{
    const trefoil_tuning tuning = cuda_of(launch->domain->device)->tuning;
    const bool worth_tuning = tuning == TREFOIL_TUNING_AUTO ? launch->domain->lattice.sites > UNTUNED_SITES
                                                            : tuning == TREFOIL_TUNING_ALWAYS;
    plan_key key = {launch->kernel,
                    launch->storage,
                    launch->tuned && worth_tuning,
                    launch->columns,
                    parity_count(launch->parity),
                    {0},
                    {0}};
    memcpy(key.extent, launch->domain->lattice.extent, sizeof key.extent);
    memcpy(key.form, launch->arguments, kernel_descriptions[launch->kernel].form_bytes);
    return key;
}

static const plan *make_plan(const launch *launch, const plan_key *key)
{
    device *device = launch->domain->device;
    cuda_state *cuda = cuda_of(device);
    plan made = {*key, key->tuned ? cuda_tune(launch) : default_choice(launch), NULL, cuda->plans};
    const program program = site_program(launch, made.choice.variant, key->tuned ? key->extent : NULL);
    cuda_load(device, &program, 1, &made.function);
    plan *kept = host_allocate(device->report, 1, sizeof *kept, "a launch plan");
    if (!kept) return NULL;
    *kept = made;
    return cuda->plans = kept;
}

static const plan *find_plan(const launch *launch)
{
    const plan_key key = key_of(launch);
    for (const plan *known = cuda_of(launch->domain->device)->plans; known; known = known->next)
        if (memcmp(&known->key, &key, sizeof key) == 0) return known;
    return make_plan(launch, &key);
}

void cuda_forget_plans(device *device)
{
    cuda_state *cuda = cuda_of(device);
    while (cuda->plans) {
        plan *known = cuda->plans;
        cuda->plans = known->next;
        free(known);
    }
}

static unsigned partial_count(const launch *launch)
{
    return launch->domain->parity_slots / CELL_SITES * parity_count(launch->parity);
}

static void prepare_sums(const launch *launch)
{
    device *device = launch->domain->device;
    cuda_state *cuda = cuda_of(device);
    const size_t total_bytes = (size_t)launch->columns * launch->sums * sizeof(double);
    scratch_reserve(device, &cuda->partial_sums, total_bytes * partial_count(launch), "partial sums");
    scratch_reserve(device, &cuda->totals, total_bytes, "sums");
    if (cuda->finish) return;
    const program finish = plain_program("finish");
    cuda_load(device, &finish, 1, &cuda->finish);
}

/* The block's size fixes the order of the additions, so it depends on the lattice alone. */
static void finish_sums(const launch *launch)
{
    const cuda_state *cuda = cuda_of(launch->domain->device);
    const finish_arguments arguments = {
        cuda->partial_sums.data, partial_count(launch), launch->sums, launch->mask,
        cuda->totals.data,       cuda->arrivals,        launch->step};
    const cuda_launch_shape shape = {.grid = {launch->sums, launch->columns, 1},
                                     .block = {arguments.partial_count > 2048 ? 1024 : 256, 1, 1}};
    cuda_run(launch->domain->device, cuda->finish, shape, &arguments, NULL);
}

double cuda_launch(const launch *launch)
{
    device *device = launch->domain->device;
    if (launch->sums) prepare_sums(launch);
    const plan *plan = report_ok(device->report) ? find_plan(launch) : NULL;
    if (!plan) return 0;
    if (device->profiling) cuda_start_clock(device);
    cuda_sweep(launch, plan->function, &plan->choice);
    if (launch->sums) finish_sums(launch);
    return device->profiling ? cuda_stop_clock(device) : 0;
}
