#include "propagator_work.h"

exit_status propagator_command(int argc, char **argv)
{
    propagator_settings settings;
    campaign_settings campaign = propagator_parse(argc, argv, &settings);
    if (setup_check_destination(&settings.setup, campaign.paths))
        return campaign_run(&campaign, propagator_result_count(&settings), propagator_measure, &settings);
    json_decref(campaign.store.parameters);
    return STATUS_FAILED;
}
