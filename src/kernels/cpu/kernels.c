/* Every site kernel for a CPU. It is compiled once for each VECTOR_BYTES and STORAGE. */
#include "kernels/cpu/target.h"

#include "kernels/list.h"

static void clear_sums(lane_sum (*sums)[MAX_SUMS], const cpu_job *job)
{
    for (int g = 0; g < job->count; g++)
        for (int k = 0; k < job->sum_count; k++) sums[g][k] = (lane_sum){0};
}

static void finish_job(lane_sum (*sums)[MAX_SUMS], const cpu_job *job)
{
    for (int g = 0; g < job->count; g++)
        for (int k = 0; k < job->sum_count; k++) {
            double sum = 0;
            for (int lane = 0; lane < LANES; lane++) sum += sums[g][k][lane];
            double *kept = &job->sums[job->columns[g] * job->sum_count + k];
            *kept = job->region == REGION_BOUNDARY ? *kept + sum : sum;
        }
    if (job->stream) finish_stores();
}

static bool is_in_region(const task *task, int region)
{
    if (region == REGION_ALL) return true;
    bool on_face = false;
    for (int hop = 0; hop < HOPS; hop++) on_face |= is_on_face(task, hop);
    return on_face == (region != REGION_INTERIOR);
}

#define DEFINE_RUN(name, grouped)                                                                    \
    static void run_##name(const void *arguments, const cpu_job *job)                                \
    {                                                                                                \
        lane_sum sums[GROUP][MAX_SUMS];                                                              \
        task task = {{0, job->parity, 0, job}, job->count, job->columns, sums};                      \
        clear_sums(sums, job);                                                                       \
        for (task.x.index = job->first_slot / LANES; task.x.index < (unsigned)job->end_slot / LANES; \
             task.x.index++)                                                                         \
            if (is_in_region(&task, job->region)) name(arguments, &task);                            \
        finish_job(sums, job);                                                                       \
    }

#if STORAGE == 0
#define KERNELS_HERE ALL_KERNELS
#elif STORAGE == 1
#define KERNELS_HERE(KERNEL) KERNELS_OF_EVERY_STORAGE(KERNEL) KERNELS_OF_DOUBLE_AND_SINGLE(KERNEL)
#else
#define KERNELS_HERE KERNELS_OF_EVERY_STORAGE
#endif

KERNELS_HERE(DEFINE_RUN)

#define TABLE_ENTRY(name, grouped) [KERNEL_##name] = run_##name,
#define PASTE_NAME(bytes, storage) cpu_kernels_##bytes##_##storage
#define TABLE_NAME(bytes, storage) PASTE_NAME(bytes, storage)

cpu_kernel *const TABLE_NAME(VECTOR_BYTES, STORAGE)[KERNEL_COUNT] = {KERNELS_HERE(TABLE_ENTRY)};
