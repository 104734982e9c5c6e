/* Replays a solver's iterations as a CUDA graph, which costs one launch and has smaller gaps. */
#include "backend/cuda/cuda.h"
#include "base/memory.h"

#include <stdlib.h>

struct recording {
    void *graph;
    const void *partial_sums, *totals; /* the buffers that it uses, which may since have grown */
};

static void record(device *device, recording *recorded, void (*work)(void *), void *argument)
{
    const cuda_state *cuda = cuda_of(device);
    if (recorded->graph) cuda->driver.destroy_executable(recorded->graph);
    *recorded = (recording){NULL, cuda->partial_sums.data, cuda->totals.data};
    if (!cuda_check(device, cuda->driver.begin_capture(cuda->stream, CUDA_CAPTURE_RELAXED),
                    "recording a graph"))
        return;
    work(argument);
    void *captured = NULL;
    if (cuda_check(device, cuda->driver.end_capture(cuda->stream, &captured), "recording a graph"))
        cuda_check(device, cuda->driver.instantiate_graph(&recorded->graph, captured, 0),
                   "preparing a graph");
    if (captured) cuda->driver.destroy_graph(captured);
}

/* The first time runs as it is, which compiles, tunes and sizes the buffers. The graph is recorded while
 * the GPU is busy with that. */
void cuda_repeat(device *device, recording **recording, void (*work)(void *), void *argument)
{
    const cuda_state *cuda = cuda_of(device);
    struct recording *recorded = *recording;
    if (recorded) cuda_catch_up(device);
    if (recorded && recorded->partial_sums == cuda->partial_sums.data &&
        recorded->totals == cuda->totals.data) {
        cuda_check(device, cuda->driver.launch_graph(recorded->graph, cuda->stream), "launching a graph");
        return;
    }
    work(argument);
    cuda_catch_up(device);
    if (!recorded) recorded = *recording = host_allocate(device->report, 1, sizeof *recorded, "a graph");
    if (report_ok(device->report)) record(device, recorded, work, argument);
}

void cuda_forget(device *device, recording *recording)
{
    if (recording->graph) cuda_of(device)->driver.destroy_executable(recording->graph);
    free(recording);
}
