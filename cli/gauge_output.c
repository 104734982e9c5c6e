#include "gauge_output.h"

#include "destination.h"
#include "gauge_summary.h"
#include "interrupt.h"
#include "names.h"
#include "terminal.h"

static void choose_bits(trefoil_write_options *options)
{
    int most = options->format == TREFOIL_FORMAT_MILC ? 32 : 64;
    int least = options->format == TREFOIL_FORMAT_OPENQCD ? 64 : 32;
    if (options->bits == 0) options->bits = most;
    if (options->bits < least || options->bits > most)
        usage_error("--bits: %s files have only %d-bit numbers", format_names[options->format], most);
}

void gauge_output_complete(gauge_output *output)
{
    choose_bits(&output->options);
    if (!*output->path) usage_error("the name of the output file is empty");
}

bool gauge_output_prepare(gauge_output *output)
{
    gauge_output_complete(output);
    return destination_is_writable(output->path);
}

bool gauge_output_save(const session *session, const gauge_output *output, const trefoil_gauge *gauge)
{
    interrupt_defer();
    bool written = session_check(session, trefoil_gauge_write(gauge, output->path, &output->options));
    interrupt_allow();
    return written;
}

bool gauge_output_write(session *session, const gauge_output *output, const trefoil_gauge *gauge,
                        json_t *details)
{
    const gauge_file file = {output->path, output->options.format, output->options.bits};
    if (gauge_output_save(session, output, gauge))
        return publish_gauge_summary(session, gauge, file, details);
    json_decref(details);
    return false;
}
