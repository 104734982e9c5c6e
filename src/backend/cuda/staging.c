/* Halos leave a GPU on a second stream, while the first works on the interior. */
#include "backend/cuda/cuda.h"
#include "base/memory.h"

void cuda_release_staging(device *device)
{
    if (device->staging) cuda_of(device)->driver.release_pinned(device->staging);
    device->staging = NULL;
    cuda_of(device)->staging_bytes = 0;
}

void cuda_reserve_staging(device *device, size_t bytes)
{
    cuda_state *cuda = cuda_of(device);
    if (bytes <= cuda->staging_bytes) return;
    cuda_release_staging(device);
    if (cuda->driver.allocate_pinned((void **)&device->staging, bytes) == 0)
        cuda->staging_bytes = bytes;
    else
        memory_is_short(device->report, (double)bytes, "pinned host memory", "halos");
}

void cuda_mark(device *device)
{
    const cuda_state *cuda = cuda_of(device);
    cuda_catch_up(device);
    cuda_check(device, cuda->driver.record_event(cuda->events[EVENT_MARK], cuda->stream), "sending halos");
}

void cuda_copy_aside(device *device, void *to, const void *from, size_t bytes)
{
    const cuda_state *cuda = cuda_of(device);
    cuda_check(device, cuda->driver.stream_wait(cuda->side_stream, cuda->events[EVENT_MARK], 0),
               "sending halos");
    if (bytes)
        cuda_check(device, cuda->driver.copy_anywhere(to, from, bytes, cuda->side_stream), "sending halos");
    cuda_check(device, cuda->driver.wait_for_stream(cuda->side_stream), "sending halos");
}
