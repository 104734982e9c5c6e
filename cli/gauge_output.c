#include "gauge_output.h"

#include "gauge_summary.h"
#include "interrupt.h"
#include "names.h"
#include "ranks.h"
#include "terminal.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void choose_bits(trefoil_write_options *options)
{
    int most = options->format == TREFOIL_FORMAT_MILC ? 32 : 64;
    int least = options->format == TREFOIL_FORMAT_OPENQCD ? 64 : 32;
    if (options->bits == 0) options->bits = most;
    if (options->bits < least || options->bits > most)
        usage_error("--bits: %s files have only %d-bit numbers", format_names[options->format], most);
}

/* Permissions do not tell this on every file system. Leaves the cause of a failure in errno. */
static bool can_create_beside(const char *path)
{
    char destination[PATH_MAX], probe[PATH_MAX + 32];
    if (!realpath(path, destination)) snprintf(destination, sizeof destination, "%s", path);
    char *slash = strrchr(destination, '/');
    snprintf(probe, sizeof probe, "%.*strefoil-XXXXXX", slash ? (int)(slash + 1 - destination) : 0,
             destination);
    int descriptor = mkstemp(probe);
    if (descriptor < 0) return false;
    unlink(probe);
    close(descriptor);
    return true;
}

/* Null if there is none. */
static const char *obstacle_to_writing(const char *path)
{
    struct stat existing;
    if (stat(path, &existing) != 0)
        return errno == ENOENT && can_create_beside(path) ? NULL : strerror(errno);
    if (access(path, W_OK) != 0) return strerror(errno);
    if (S_ISCHR(existing.st_mode)) return NULL; /* written in place */
    if (!S_ISREG(existing.st_mode)) return "it is not a regular file";
    return can_create_beside(path) ? NULL : strerror(errno);
}

bool gauge_output_prepare(gauge_output *output)
{
    choose_bits(&output->options);
    if (!*output->path) usage_error("the name of the output file is empty");
    const char *obstacle = is_first_rank() ? obstacle_to_writing(output->path) : NULL;
    if (obstacle) print_message("%s: cannot write: %s", output->path, obstacle);
    return ranks_agree(!obstacle);
}

static bool write_or_remove(const session *session, const gauge_output *output, const trefoil_gauge *gauge)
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
    if (write_or_remove(session, output, gauge)) return publish_gauge_summary(session, gauge, file, details);
    json_decref(details);
    return false;
}
