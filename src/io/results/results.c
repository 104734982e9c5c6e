#include "io/results.h"

#include "base/memory.h"
#include "io/replacement.h"
#include "io/results/image.h"
#include "io/results/journal.h"
#include "io/results/parameters.h"
#include "io/results/tree.h"
#include "io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* A small file is written again after every result, and a larger one for a twentieth of the time at most. */
enum { SMALL_FILE_BYTES = 1 << 20, REST_OVER_WRITING = 20, MOST_NAME_BYTES = 1024 };

#define PARAMETERS "parameters"
#define PARAMETERS_TEXT "parameters_json"

struct results_file {
    comm alone;
    char destination[PATH_MAX];
    journal journal;
    hid_t image, group; /* the file, and its /results */
    int64_t size;       /* on disk; 0 until there is a result */
    double next_writing;
};

/* HDF5 prints its errors unless it is told not to, and the application may want that. */
typedef struct {
    H5E_auto2_t handler;
    void *data;
} error_printing;

static error_printing silence_hdf5(void)
{
    error_printing earlier = {0};
    H5Eget_auto2(H5E_DEFAULT, &earlier.handler, &earlier.data);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    return earlier;
}

static void restore_hdf5(error_printing earlier) { H5Eset_auto2(H5E_DEFAULT, earlier.handler, earlier.data); }

static json_t *parse_object(report *report, const char *text, const char *what)
{
    json_error_t error;
    json_t *object = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    if (json_is_object(object)) return object;
    if (object)
        report_failure(report, TREFOIL_ERROR_ARGUMENT, "%s must be a JSON object, not an array", what);
    else
        report_failure(report, TREFOIL_ERROR_ARGUMENT, "%s must be JSON: at line %d, column %d: %s", what,
                       error.line, error.column, error.text);
    json_decref(object);
    return NULL;
}

static bool check_name(report *report, const char *name)
{
    const size_t length = strlen(name);
    if (length > MOST_NAME_BYTES)
        return report_failure(report, TREFOIL_ERROR_ARGUMENT, "a result's name has more than %d bytes",
                              MOST_NAME_BYTES);
    for (const char *part = name; part <= name + length; part += strcspn(part, "/") + 1)
        if (strcspn(part, "/") == (*part == '.'))
            return report_failure(report, TREFOIL_ERROR_ARGUMENT,
                                  "the name '%s' has a part that is empty or a dot", name);
    /* Each result has a link of that name, which leads out of /results. */
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        if (!strncmp(slash + 1, PARAMETERS, strlen(PARAMETERS)) &&
            strcspn(slash + 1, "/") == strlen(PARAMETERS))
            return report_failure(report, TREFOIL_ERROR_ARGUMENT,
                                  "the name '%s' has the part '" PARAMETERS "', which is kept for the file's",
                                  name);
    return true;
}

static bool has_group(const results_file *results, const char *name)
{
    return H5Lexists(results->group, name, H5P_DEFAULT) > 0;
}

static hid_t create_groups(const results_file *results, const char *name)
{
    char parent[MOST_NAME_BYTES + 1] = "";
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        memcpy(parent, name, (size_t)(slash - name));
        if (!has_group(results, parent)) H5Gclose(tree_create_group(results->group, parent));
    }
    return tree_create_group(results->group, name);
}

static bool add_to_image(const results_file *results, const char *name, json_t *result)
{
    const hid_t group = create_groups(results, name);
    const bool added = tree_write(group, result) && H5Lcreate_hard(results->image, PARAMETERS, group,
                                                                   PARAMETERS, H5P_DEFAULT, H5P_DEFAULT) >= 0;
    if (H5Gclose(group) >= 0 && !added) H5Ldelete(results->group, name, H5P_DEFAULT);
    return added;
}

static bool write_file(results_file *results)
{
    const double start = omp_get_wtime();
    replacement output;
    int64_t size = 0;
    if (replacement_begin_exclusive(&output, &results->alone, results->destination))
        image_write(results->image, &output.file, &size);
    if (!replacement_finish(&output)) return false;
    const double end = omp_get_wtime();
    results->size = size;
    results->next_writing = end + REST_OVER_WRITING * (end - start);
    return journal_clear(&results->journal);
}

/* A line is [name, result]. The file has it already if the process died before it emptied the journal. */
static bool take_line(void *user, const char *line)
{
    const results_file *results = user;
    json_t *entry = json_loads(line, 0, NULL);
    const char *name = json_string_value(json_array_get(entry, 0));
    json_t *result = json_array_get(entry, 1);
    report ignored = {0};
    const bool taken = name && check_name(&ignored, name) && json_is_object(result) &&
                       (has_group(results, name) || add_to_image(results, name, result));
    json_decref(entry);
    return taken || report_failure(results->alone.report, TREFOIL_ERROR_FILE,
                                   "damaged: its journal has a line that cannot be stored: %s",
                                   text_excerpt(line, strlen(line)).text);
}

static void seed_journal(results_file *results, const char *parameters)
{
    results->journal.seed = (uint32_t)crc32_z(0, (const Bytef *)parameters, strlen(parameters));
}

/* A journal without its file is left from results that the user has removed. */
static bool begin(results_file *results, json_t *parameters)
{
    report *report = results->alone.report;
    results->image = image_create(report);
    if (results->image < 0) return false;
    char *text = json_dumps(parameters, 0);
    json_t *root = json_pack("{ss sO s{}}", PARAMETERS_TEXT, text, PARAMETERS, parameters, "results");
    const bool made = tree_write(results->image, root);
    if (made) seed_journal(results, text);
    json_decref(root);
    free(text);
    results->group = H5Gopen2(results->image, "results", H5P_DEFAULT);
    if (!made || results->group < 0)
        return report_failure(report, TREFOIL_ERROR_FILE, "HDF5 cannot take the parameters");
    return journal_clear(&results->journal);
}

static bool check_parameters(results_file *results, json_t *parameters)
{
    report *report = results->alone.report;
    json_t *root = tree_attributes(results->image, ".");
    const char *text = json_string_value(json_object_get(root, PARAMETERS_TEXT));
    json_t *stored = text ? json_loads(text, 0, NULL) : NULL;
    if (json_is_object(stored) && results->group >= 0) {
        seed_journal(results, text);
        require_same_parameters(report, stored, parameters);
    } else {
        report_failure(report, TREFOIL_ERROR_FILE, "damaged: it lacks /results or its " PARAMETERS_TEXT);
    }
    json_decref(stored);
    json_decref(root);
    return report_ok(report);
}

static bool go_on(results_file *results, json_t *parameters, bool accept_changes)
{
    open_file file;
    if (file_open(&file, &results->alone, results->destination))
        results->image = image_read(&file, accept_changes);
    file_close(&file);
    if (results->image < 0) return false;
    results->size = file.size;
    results->group = H5Gopen2(results->image, "results", H5P_DEFAULT);
    if (!check_parameters(results, parameters) || !journal_replay(&results->journal, take_line, results))
        return false;
    return (results->journal.file.size == 0 && !accept_changes) || write_file(results);
}

/* No journal is made beside what could never be the file. */
static bool find_destination(results_file *results, const char *path)
{
    const open_file *file = &results->journal.file;
    struct stat status;
    if (!*path) return file_failure(file, "the name of the results file is empty");
    if (!follow_links(results->destination, path)) return file_system_failure(file, "open");
    if (stat(path, &status)) return errno == ENOENT || file_system_failure(file, "open");
    if (!S_ISREG(status.st_mode)) return file_failure(file, "is not a regular file");
    return !faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) || file_system_failure(file, "write");
}

results_file *results_open(report *report, const char *path, const trefoil_results_options *options)
{
    results_file *results = host_allocate(report, 1, sizeof *results, "the results");
    if (!results) return NULL;
    *results = (results_file){.alone = {.report = report, .size = 1},
                              .journal.file = {.report = report, .descriptor = -1},
                              .image = H5I_INVALID_HID,
                              .group = H5I_INVALID_HID};
    const error_printing printing = silence_hdf5();
    json_t *parameters =
        parse_object(report, options->parameters ? options->parameters : "{}", "the parameters");
    const bool opened = parameters && find_destination(results, path) &&
                        journal_open(&results->journal, report, results->destination) &&
                        (access(results->destination, F_OK) && errno == ENOENT
                             ? begin(results, parameters)
                             : go_on(results, parameters, options->accept_changes));
    json_decref(parameters);
    restore_hdf5(printing);
    if (opened) return results;
    results_close(results);
    return NULL;
}

/* The line for the journal, to free(). */
static char *complete_result(report *report, const char *name, const char *checksum, json_t *result)
{
    if (json_object_get(result, PARAMETERS)) {
        report_failure(report, TREFOIL_ERROR_ARGUMENT,
                       "a result's member 'parameters' is kept for the file's");
        return NULL;
    }
    json_t *entry = json_pack("[sO]", name, result);
    char *line = NULL;
    if (!json_object_set_new(result, "library_version", json_string(TREFOIL_VERSION)) &&
        (!checksum || !json_object_set_new(result, "checksum", json_string(checksum))))
        line = json_dumps(entry, JSON_COMPACT);
    if (!line)
        report_failure(report, entry ? TREFOIL_ERROR_MEMORY : TREFOIL_ERROR_ARGUMENT,
                       entry ? "out of memory for a result" : "a result's name must be UTF-8");
    json_decref(entry);
    return line;
}

static bool store(results_file *results, const char *name, json_t *result, const char *line)
{
    if (has_group(results, name))
        return report_failure(results->alone.report, TREFOIL_ERROR_ARGUMENT, "there is a result %s already",
                              name);
    if (!add_to_image(results, name, result))
        return report_failure(results->alone.report, TREFOIL_ERROR_FILE, "HDF5 cannot take the result %s",
                              name);
    const bool is_first = results->size == 0;
    if (!(is_first ? write_file(results) : journal_append(&results->journal, line))) {
        H5Ldelete(results->group, name, H5P_DEFAULT);
        return false;
    }
    const bool is_due = results->size < SMALL_FILE_BYTES || omp_get_wtime() >= results->next_writing;
    return is_first || !is_due || write_file(results);
}

bool results_add(results_file *results, const char *name, const char *checksum, const char *json)
{
    report *report = results->alone.report;
    const error_printing printing = silence_hdf5();
    json_t *result = check_name(report, name) ? parse_object(report, json, "a result") : NULL;
    char *line = result ? complete_result(report, name, checksum, result) : NULL;
    const bool stored = line && store(results, name, result, line);
    free(line);
    json_decref(result);
    restore_hdf5(printing);
    return stored;
}

char *results_find(results_file *results, const char *name)
{
    report *report = results->alone.report;
    const error_printing printing = silence_hdf5();
    char *text = NULL;
    if (check_name(report, name) && has_group(results, name)) {
        json_t *attributes = tree_attributes(results->group, name);
        text = json_dumps(attributes, 0);
        json_decref(attributes);
        if (!text) report_failure(report, TREFOIL_ERROR_FILE, "HDF5 cannot read the result %s", name);
    }
    restore_hdf5(printing);
    return text;
}

void results_close(results_file *results)
{
    if (!results) return;
    const error_printing printing = silence_hdf5();
    if (report_ok(results->alone.report) && results->journal.file.size > 0) write_file(results);
    H5Fclose(results->image);
    journal_close(&results->journal);
    restore_hdf5(printing);
    free(results);
}
