#include "backend/backend.h"

#include <stdlib.h>
#include <string.h>

#define DESCRIBE(name, grouped) \
    {#name, grouped, sizeof(name##_arguments), sizeof(((name##_arguments *)NULL)->form)},
const kernel_description kernel_descriptions[KERNEL_COUNT] = {ALL_KERNELS(DESCRIBE)};

/* A machine without a GPU is ordinary. One whose GPU cannot be used deserves a word. */
static bool open_best(device *device, const trefoil_context_options *options)
{
    if (cuda_open(device, options)) return true;
    if (device->is_gpu) report_warning(device->report, "using the CPU: %s", device->report->message);
    report_clear(device->report);
    device->is_gpu = false;
    return cpu_open(device, options);
}

bool device_open(device *opened, report *report, const trefoil_context_options *options)
{
    *opened = (device){.report = report, .profiling = options->profile, .poison = getenv("TREFOIL_POISON")};
    const bool open = options->device == TREFOIL_DEVICE_CPU   ? cpu_open(opened, options)
                      : options->device == TREFOIL_DEVICE_GPU ? cuda_open(opened, options)
                                                              : open_best(opened, options);
    opened->is_limited = options->memory_limit && options->memory_limit < opened->capacity;
    if (opened->is_limited) opened->capacity = options->memory_limit;
    return open;
}

void device_close(device *device) { device->backend->close(device); }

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

void device_launch(const launch *launch)
{
    device *device = launch->domain->device;
    if (!report_ok(device->report) || launch->columns == 0) return;
    const double seconds = device->backend->launch(launch);
    if (device->profiling) profile_launch(launch, seconds);
}

bool device_read_sums(device *device, double *sums, int count)
{
    return device_download(device, sums, device->backend->totals(device), count * sizeof *sums);
}

void device_repeat(device *device, recording **recording, void (*work)(void *), void *argument)
{
    if (!report_ok(device->report)) return;
    if (device->backend->repeat && !device->profiling)
        device->backend->repeat(device, recording, work, argument);
    else
        work(argument);
}

void device_forget(device *device, recording *recording)
{
    if (recording) device->backend->forget(device, recording);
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
