/* Replays a solver's iterations as a CUDA graph, which costs one launch and has smaller gaps. */
#include "backend/cuda/cuda.h"

static void record(device *device, recording *recording, void (*work)(void *), void *argument)
{
    const cuda_state *cuda = cuda_of(device);
    cuda_forget(device, recording);
    recording->generation = device->generation;
    if (!cuda_check(device, cuda->driver.begin_capture(cuda->stream, CUDA_CAPTURE_RELAXED),
                    "recording a graph"))
        return;
    work(argument);
    void *captured = NULL;
    if (cuda_check(device, cuda->driver.end_capture(cuda->stream, &captured), "recording a graph"))
        cuda_check(device, cuda->driver.instantiate_graph(&recording->graph, captured, 0),
                   "preparing a graph");
    if (captured) cuda->driver.destroy_graph(captured);
}

/* The first time runs as it is, which compiles, tunes and sizes the buffers. The graph is recorded while
 * the GPU is busy with that. */
void cuda_repeat(device *device, recording *recording, void (*work)(void *), void *argument)
{
    const cuda_state *cuda = cuda_of(device);
    const bool replay = recording->graph && recording->generation == device->generation;
    if (!replay) work(argument);
    cuda_catch_up(device);
    if (replay)
        cuda_check(device, cuda->driver.launch_graph(recording->graph, cuda->stream), "launching a graph");
    else if (report_ok(device->report))
        record(device, recording, work, argument);
}

void cuda_forget(device *device, recording *recording)
{
    if (recording->graph) cuda_of(device)->driver.destroy_executable(recording->graph);
    recording->graph = NULL;
}
