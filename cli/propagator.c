#include "propagator_work.h"

exit_status propagator_command(int argc, char **argv)
{
    propagator_settings settings = propagator_defaults();
    option_group groups[MOST_PROPAGATOR_GROUPS + 1] = {0};
    propagator_groups(&settings, groups);
    campaign_settings campaign = campaign_parse(argc, argv, &propagator_usage, groups, "propagators");
    propagator_complete(&settings);
    if (setup_check_destination(&settings.setup, campaign.paths))
        return campaign_run(&campaign, propagator_result_count(&settings), propagator_measure, &settings);
    json_decref(campaign.store.parameters);
    return STATUS_FAILED;
}
