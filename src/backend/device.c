#include "backend/backend.h"

#include <stdlib.h>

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
static bool require_one_kind(device *device)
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
    if (open && choose_transport(opened, options->transport) && require_one_kind(opened)) return true;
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

void *device_copy_of(device *device, const void *host, size_t bytes, const char *purpose)
{
    void *copy = device_allocate(device, bytes, purpose);
    device_upload(device, copy, host, bytes);
    return copy;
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
