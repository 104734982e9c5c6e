/* What each back end provides. The calls are those of device.h, which checks for an earlier failure. */
#pragma once

#include "backend/device.h"

struct backend {
    void (*close)(device *device);
    void (*enter)(device *device); /* optional, as is `leave` */
    void (*leave)(device *device);
    bool (*lay_out)(domain *domain);
    void *(*allocate)(device *device, size_t bytes); /* null if memory is short, with no failure recorded */
    void (*release)(device *device, void *memory);
    void (*upload)(device *device, void *to, const void *from, size_t bytes);
    void (*download)(device *device, void *to, const void *from, size_t bytes);
    void (*synchronize)(device *device);    /* optional */
    double (*launch)(const launch *launch); /* returns its seconds when profiling */
    const double *(*totals)(device *device);
    void (*repeat)(device *device, recording **recording, void (*work)(void *),
                   void *argument); /* optional */
    void (*forget)(device *device, recording *recording);
    void (*reorder)(const domain *domain, const reorder_arguments *arguments);
    void (*sum_slices)(const domain *domain, const slice_sum_arguments *arguments);
    double (*bandwidth)(device *device);
};

bool cpu_open(device *device, const trefoil_context_options *options);
bool cuda_open(device *device, const trefoil_context_options *options);

typedef struct {
    const char *name;
    bool grouped;
    size_t argument_bytes, form_bytes;
} kernel_description;

extern const kernel_description kernel_descriptions[KERNEL_COUNT];

static inline int parity_count(int parity) { return parity == PARITY_BOTH ? 2 : 1; }
static inline int first_parity(int parity) { return parity == PARITY_BOTH ? PARITY_EVEN : parity; }

/* Copies the launch's arguments to `arguments`, and returns a launch that uses those. */
launch launch_with_arguments(const launch *original, char *arguments);

/* Records the failure, and returns false. */
bool device_memory_is_short(device *device, size_t bytes, const char *purpose);

/* Returns the memory that is kept for reuse to the back end. */
void release_idle_memory(device *device);

/* Device memory that a back end keeps from one launch to the next. */
typedef struct {
    void *data;
    size_t bytes;
} scratch;

/* Makes it at least that large, and loses what it held if it must grow. Null after a failure. */
void *scratch_reserve(device *device, scratch *scratch, size_t bytes, const char *purpose);

void profile_launch(const launch *launch, double seconds);
