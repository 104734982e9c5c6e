/* The command's loop over gauge files, and the output of its results. */
#include "campaign.h"
#include "propagator_table.h"
#include "propagator_work.h"
#include "result.h"

typedef struct {
    result_sink sink;
    campaign_file *file;
} campaign_sink;

/* Multigrid's set-up passes from one solve to the next, and changes with them. For the same bits as in an
 * unbroken run, the solves that used it are made again. */
static bool can_be_left_out(result_sink *sink, int index)
{
    const json_t *stored = ledger_stored(&((campaign_sink *)sink)->file->ledger, index);
    return stored && number_in(stored, "levels") == 1;
}

static bool publish(result_sink *sink, session *session, int index, json_t *result,
                    const trefoil_spinor *propagator)
{
    (void)session;
    return campaign_publish(((campaign_sink *)sink)->file, index, result, print_propagator_table, propagator);
}

static exit_status measure_file(campaign_file *file, const void *settings)
{
    campaign_sink sink = {{can_be_left_out, publish}, file};
    return propagator_measure(file->session, file->gauge, file->path, settings, &sink.sink);
}

exit_status propagator_command(int argc, char **argv)
{
    propagator_settings settings = propagator_defaults();
    option_group groups[MOST_PROPAGATOR_GROUPS + 1] = {0};
    propagator_groups(&settings, groups);
    campaign_settings campaign = campaign_parse(argc, argv, &propagator_usage, groups, "propagators");
    propagator_complete(&settings);
    if (!setup_check_destination(&settings.setup, campaign.paths)) return STATUS_FAILED;
    return campaign_run(&campaign, propagator_result_count(&settings), measure_file, &settings);
}
