#include "backend/backend.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define DESCRIBE(name, grouped) \
    {#name, grouped, sizeof(name##_arguments), sizeof(((name##_arguments *)NULL)->form)},
const kernel_description kernel_descriptions[KERNEL_COUNT] = {ALL_KERNELS(DESCRIBE)};

#define CHECK_SIZE(name, grouped) _Static_assert(sizeof(name##_arguments) <= MOST_ARGUMENT_BYTES, #name);
ALL_KERNELS(CHECK_SIZE)

/* A machine without a GPU is ordinary. One whose GPU cannot be used deserves a word. */
static bool open_best(device *device, const trefoil_context_options *options)
{
    if (cuda_open(device, options)) return true;
    if (device->is_gpu) report_warning(device->report, "using the CPU: %s", device->report->message);
    report_clear(device->report);
    device->is_gpu = false;
    return cpu_open(device, options);
}

static bool choose_transport(device *device, trefoil_transport transport)
{
    const bool can_be_direct = device->comm->size == 1 || device->comm->takes_gpu_memory;
    device->staged = device->is_gpu && (transport == TREFOIL_TRANSPORT_STAGED || !can_be_direct);
    if (!device->staged || transport != TREFOIL_TRANSPORT_DIRECT) return true;
    return report_failure(device->report, TREFOIL_ERROR_DEVICE,
                          "the direct transport needs a CUDA-aware MPI library");
}

/* Layouts differ between CPUs of different vectors and GPUs, and halos travel as they lie. */
static bool require_alike(device *device)
{
    double kinds[TREFOIL_SIMD_AVX512 + 1] = {0};
    kinds[device->kind] = 1;
    if (!comm_sum(device->comm, kinds, TREFOIL_SIMD_AVX512 + 1)) return false;
    return kinds[device->kind] == device->comm->size ||
           report_failure(device->report, TREFOIL_ERROR_DEVICE,
                          "the ranks have different kinds of device; choose one device and simd for all");
}

bool device_open(device *opened, comm *comm, const trefoil_context_options *options)
{
    *opened = (device){.report = comm->report,
                       .comm = comm,
                       .profiling = options->profile,
                       .poison = getenv("TREFOIL_POISON")};
    const bool open = options->device == TREFOIL_DEVICE_CPU   ? cpu_open(opened, options)
                      : options->device == TREFOIL_DEVICE_GPU ? cuda_open(opened, options)
                                                              : open_best(opened, options);
    opened->is_limited = options->memory_limit && options->memory_limit < opened->capacity;
    if (opened->is_limited) opened->capacity = options->memory_limit;
    if (open && choose_transport(opened, options->transport) && require_alike(opened)) return true;
    if (open) device_close(opened);
    return false;
}

void device_close(device *device)
{
    device_release(device, device->messages.data);
    device->backend->close(device);
}

void device_enter(device *device)
{
    if (device->backend->enter) device->backend->enter(device);
}

void device_leave(device *device)
{
    if (device->backend->leave) device->backend->leave(device);
}

void device_upload(device *device, void *to, const void *from, size_t bytes)
{
    if (report_ok(device->report) && bytes) device->backend->upload(device, to, from, bytes);
}

bool device_download(device *device, void *to, const void *from, size_t bytes)
{
    if (report_ok(device->report) && bytes) device->backend->download(device, to, from, bytes);
    return report_ok(device->report);
}

void device_flush(device *device)
{
    if (device->backend->flush) device->backend->flush(device);
}

void device_wait_for_caller(device *device)
{
    if (device->is_gpu) device->backend->wait_for_caller(device);
}

bool device_synchronize(device *device)
{
    if (report_ok(device->report) && device->backend->synchronize) device->backend->synchronize(device);
    return report_ok(device->report);
}

launch launch_with_arguments(const launch *original, char *arguments)
{
    launch copy = *original;
    copy.arguments =
        memcpy(arguments, original->arguments, kernel_descriptions[original->kernel].argument_bytes);
    if (copy.output.field)
        copy.output.field =
            (const view *)(arguments + ((const char *)copy.output.field - (const char *)original->arguments));
    return copy;
}

static void launch_here(const launch *launch)
{
    device *device = launch->domain->device;
    if (!report_ok(device->report)) return;
    const double seconds = device->backend->launch(launch);
    if (device->profiling) profile_launch(launch, seconds);
}

/* One collective for all sums and columns, after which every rank takes the same step. */
static void sum_over_ranks(const launch *launch)
{
    device *device = launch->domain->device;
    const size_t count = (size_t)launch->columns * launch->sums;
    double *sums = host_allocate(device->report, count, sizeof *sums, "sums");
    device_read_sums(device, sums, (int)count);
    if (report_ok(device->report) ? comm_sum(device->comm, sums, count) : comm_agree(device->comm)) {
        device_upload(device, device->backend->totals(device), sums, count * sizeof *sums);
        if (launch->step.kind != STEP_NONE) device->backend->step(launch);
    }
    free(sums);
}

void device_launch(const launch *whole)
{
    if (whole->columns == 0) return;
    const bool shares_sums =
        whole->sums && whole->region != REGION_INTERIOR && whole->domain->device->comm->size > 1;
    launch own = *whole;
    if (shares_sums) own.step.kind = STEP_NONE;
    launch_here(&own);
    if (shares_sums) sum_over_ranks(whole);
}

bool device_read_sums(device *device, double *sums, int count)
{
    return device_download(device, sums, device->backend->totals(device), count * sizeof *sums);
}

/* The first run has made every buffer, so in later ones the ranks need not agree before each halo. */
void device_repeat(device *device, recording *recording, void (*work)(void *), void *argument)
{
    if (!comm_agree(device->comm)) return;
    device->committed = recording->has_run;
    if (device->backend->repeat && device_works_alone(device) && !device->profiling)
        device->backend->repeat(device, recording, work, argument);
    else
        work(argument);
    device->committed = false;
    recording->has_run = true;
}

void device_forget(device *device, recording *recording)
{
    if (recording->graph) device->backend->forget(device, recording);
}

void device_reorder(const domain *domain, const reorder_arguments *arguments)
{
    if (report_ok(domain->device->report) && arguments->range.count)
        domain->device->backend->reorder(domain, arguments);
}

void device_sum_slices(const domain *domain, const slice_sum_arguments *arguments)
{
    if (report_ok(domain->device->report)) domain->device->backend->sum_slices(domain, arguments);
}

double device_bandwidth(device *device) { return device->backend->bandwidth(device); }
