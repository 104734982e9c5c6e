#include "api/handles.h"

#include <stdlib.h>

const char *trefoil_version(void) { return TREFOIL_VERSION; }

bool enter(trefoil_context *context)
{
    if (!context->open) return false; /* its first failure stays */
    report_clear(&context->report);
    device_enter(&context->device);
    return true;
}

trefoil_status leave(trefoil_context *context)
{
    if (context->open) device_leave(&context->device);
    return context->report.status;
}

trefoil_context *context_retain(trefoil_context *context)
{
    context->references++;
    return context;
}

trefoil_status trefoil_context_create(const trefoil_context_options *given, trefoil_context **created)
{
    if (!created) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = *created = calloc(1, sizeof *context);
    if (!context) return TREFOIL_ERROR_MEMORY;
    context->references = 1;
    trefoil_context_options options = TREFOIL_CONTEXT_DEFAULTS;
    if (take_options(context, &options, sizeof options, given) &&
        require_range(context, options.device, 0, TREFOIL_DEVICE_GPU, "device") &&
        require_range(context, options.simd, 0, TREFOIL_SIMD_AVX512, "simd") &&
        require_range(context, options.tuning, 0, TREFOIL_TUNING_ALWAYS, "tuning")) {
        context->report =
            (report){.progress = options.progress, .warning = options.warning, .user = options.user};
        context->open = device_open(&context->device, &context->report, &options);
    }
    return context->report.status;
}

void trefoil_context_destroy(trefoil_context *context)
{
    if (!context || --context->references > 0) return;
    if (context->open) device_close(&context->device);
    free(context);
}

const char *trefoil_context_message(const trefoil_context *context)
{
    return context ? context->report.message : "there is no context";
}

const char *trefoil_context_device(const trefoil_context *context)
{
    return context && context->open ? context->device.name : "none";
}

trefoil_status trefoil_context_synchronize(trefoil_context *context)
{
    if (!context) return TREFOIL_ERROR_ARGUMENT;
    if (enter(context)) device_synchronize(&context->device);
    return leave(context);
}

trefoil_status trefoil_context_memory(trefoil_context *context, size_t *used, size_t *peak)
{
    if (!context) return TREFOIL_ERROR_ARGUMENT;
    enter(context);
    if (used) *used = context->device.used;
    if (peak) *peak = context->device.peak;
    return leave(context);
}

trefoil_status trefoil_context_bandwidth(trefoil_context *context, double *bytes_per_second)
{
    if (!context) return TREFOIL_ERROR_ARGUMENT;
    if (enter(context) && require_given(context, bytes_per_second, "bytes_per_second"))
        *bytes_per_second = device_bandwidth(&context->device);
    return leave(context);
}

trefoil_status trefoil_context_profile(trefoil_context *context, trefoil_profile_entry *entries, int capacity,
                                       int *count)
{
    if (!context) return TREFOIL_ERROR_ARGUMENT;
    if (enter(context) && require_given(context, count, "count") &&
        require_range(context, capacity, 0, INT32_MAX, "capacity") &&
        (capacity == 0 || require_given(context, entries, "entries")))
        *count = device_profile(&context->device, entries, capacity);
    return leave(context);
}
