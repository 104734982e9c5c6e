#include "comm/comm.h"

#include "comm/processes.h"

#include <string.h>
#include <sys/param.h>

bool comm_open(comm *opened, report *report, const trefoil_context_options *options)
{
    *opened = (comm){.report = report,
                     .size = 1,
                     .node_size = 1,
                     .rank_at = options->rank_at,
                     .user = options->user,
                     .forced_halos = options->forced_halos};
    memcpy(opened->grid, options->grid, sizeof opened->grid);
    return options->communicator ? processes_join(opened, options->communicator) : report_ok(report);
}

void comm_close(comm *comm)
{
    if (comm->own) processes_leave(comm);
    comm->own = NULL;
}

/* Gives every rank the failure of the lowest that has one. */
static bool share_failure(comm *comm, bool all_failed)
{
    report *ours = comm->report, theirs = *ours;
    const int root = processes_least(comm, report_ok(ours) ? comm->size : comm->rank);
    processes_broadcast(comm, root, &theirs.status, sizeof theirs.status);
    processes_broadcast(comm, root, theirs.message, sizeof theirs.message);
    report_clear(ours);
    if (all_failed)
        report_failure(ours, theirs.status, "%s", theirs.message);
    else
        report_failure(ours, theirs.status, "rank %d: %s", root, theirs.message);
    ours->is_shared = true;
    return false;
}

/* Always of one size, so that it pairs with any other call of it. */
static bool sum_with_failures(comm *comm, double *values, size_t count)
{
    double packet[1 + COMM_SHORT_SUMS] = {!report_ok(comm->report)};
    for (size_t i = 0; i < count; i++) packet[1 + i] = values[i];
    processes_sum(comm, packet, 1 + COMM_SHORT_SUMS);
    if (packet[0] > 0) return share_failure(comm, packet[0] == comm->size);
    for (size_t i = 0; i < count; i++) values[i] = packet[1 + i];
    return true;
}

bool comm_sum(comm *comm, double *values, size_t count)
{
    if (comm->size == 1 || comm->report->is_shared) return report_ok(comm->report);
    const size_t first = MIN(count, COMM_SHORT_SUMS);
    if (!sum_with_failures(comm, values, first)) return false;
    if (count > first) processes_sum(comm, values + first, count - first);
    return true;
}

bool comm_agree(comm *comm) { return comm_sum(comm, NULL, 0); }

bool comm_broadcast(comm *comm, void *bytes, int count)
{
    if (!comm_agree(comm)) return false;
    if (comm->size > 1) processes_broadcast(comm, 0, bytes, count);
    return true;
}

void comm_start(comm *comm, comm_exchange *exchange, const comm_message *messages, int count)
{
    exchange->count = 0;
    for (int tag = 0; tag < count; tag++) {
        const comm_message *message = &messages[tag];
        if (message->to == comm->rank && !comm->takes_gpu_memory)
            memcpy(message->receive, message->send, message->bytes);
        else
            processes_start(comm, exchange, message, tag);
    }
}

void comm_wait(comm_exchange *exchange)
{
    if (exchange->count) processes_wait(exchange);
    exchange->count = 0;
}
