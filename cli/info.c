#include "gauge_input.h"
#include "gauge_summary.h"
#include "options.h"

#include <limits.h>

static const command_usage usage = {
    "FILE...", .least = 1, .most = INT_MAX,
    "Reads gauge files, verifies what they state, and prints their observables. The format is detected from "
    "the content: ILDG, SciDAC, MILC, NERSC, openQCD or DDalphaAMG.\v"
    "Examples:\n"
    "  trefoil info field.ildg\n"
    "  trefoil info ensemble/* --json\n"
    "  trefoil info bare.lime --dims 16,16,16,32"};

static exit_status describe(session *session, trefoil_gauge *gauge, const char *path, const void *settings)
{
    (void)settings;
    const trefoil_file_info *info = trefoil_gauge_file_info(gauge);
    json_t *checks = json_pack("{ss sb sb}", "checksum", info->checksum, "checksum_verified",
                               info->checksum_verified, "plaquette_verified", info->plaquette_verified);
    return status_of(
        publish_gauge_summary(session, gauge, (gauge_file){path, info->format, info->bits}, checks));
}

exit_status info_command(int argc, char **argv)
{
    input_settings input = INPUT_DEFAULTS;
    const option_group groups[] = {read_group(&input.read), session_group(&input.session), {0}};
    return for_each_gauge_file(&input, parse_arguments(argc, argv, &usage, groups), describe, NULL);
}
