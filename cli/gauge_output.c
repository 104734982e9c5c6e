#include "gauge_output.h"

#include "destination.h"
#include "gauge_summary.h"
#include "interrupt.h"
#include "names.h"
#include "terminal.h"
#include "values.h"

#include <string.h>

#define OUTPUT(member) offsetof(gauge_output, member)
static const option_spec write_options[] = {
    {"format", &choice_value, OUTPUT(chosen_format), .help = "File format, whatever the file's name",
     .choices = writable_format_names, .usual = "ildg"},
    {"bits", &number_choice_value, OUTPUT(options.bits),
     .help = "Size of a real, by default the largest of the format",
     .choices = (const char *const[]){"32", "64", NULL}},
    {0},
};

option_group write_group(gauge_output *output)
{
    return (option_group){"Output file:", write_options, output};
}

static void check_extension(const gauge_output *output)
{
    const char *dot = strrchr(output->path, '.'), *written = format_names[output->options.format];
    for (const char *const *name = writable_format_names; dot && *name; name++)
        if (!strcasecmp(dot + 1, *name) && strcmp(*name, written) != 0)
            print_message("warning: %s: the format is %s, since a name does not choose one; give --format %s",
                          output->path, written, *name);
}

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
    if (output->chosen_format >= 0) output->options.format = (trefoil_format)output->chosen_format;
    choose_bits(&output->options);
    if (!*output->path) usage_error("the name of the output file is empty");
    if (output->chosen_format < 0) check_extension(output);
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
