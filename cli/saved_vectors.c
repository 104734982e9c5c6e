#include "saved_vectors.h"

#include "destination.h"
#include "interrupt.h"
#include "ranks.h"
#include "result.h"
#include "terminal.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool vector_folder_prepare(const char *folder)
{
    char probe[PATH_MAX + 16];
    snprintf(probe, sizeof probe, "%s/vectors", folder);
    return destination_has_folder(probe) && destination_is_writable(probe);
}

static bool is_cost(const char *key)
{
    return strstr(key, "seconds") || !strcmp(key, "peak_memory") || !strcmp(key, "profile");
}

/* A new value, which another run would repeat. */
static json_t *without_costs(json_t *result)
{
    if (!json_is_object(result)) return json_incref(result);
    json_t *kept = json_object(), *value;
    const char *key;
    json_object_foreach (result, key, value)
        if (!is_cost(key)) json_object_set_new(kept, key, without_costs(value));
    return kept;
}

typedef struct {
    char text[PATH_MAX + 1]; /* one that was cut short is too long to open */
} vector_path;

static vector_path path_of(const vector_file *file)
{
    vector_path path;
    snprintf(path.text, sizeof path.text, "%s/%s.%d.%s", file->folder, file->name, file->index, file->kind);
    return path;
}

bool vectors_exist(const vector_file *file)
{
    return ranks_agree(!is_first_rank() || access(path_of(file).text, F_OK) == 0);
}

bool vectors_save(const session *session, const vector_file *file, const trefoil_spinor *vectors,
                  json_t *parameters, json_t *result)
{
    const vector_path path = path_of(file);
    json_t *metadata =
        result_join(without_costs(result), json_pack("{ss sO ss}", "checksum", file->checksum, "parameters",
                                                     parameters, "library_version", trefoil_version()));
    char *text = json_dumps(metadata, 0);
    interrupt_defer();
    bool saved = session_has_memory(session, text) &&
                 session_check(session, trefoil_spinor_save(vectors, path.text, text));
    interrupt_allow();
    free(text);
    json_decref(metadata);
    if (saved) json_object_set_new(result, "saved", result_path(path.text));
    return saved;
}

static bool has_checksum(const vector_file *file, const json_t *metadata)
{
    const char *checksum = text_in(metadata, "checksum");
    return ranks_agree(checksum && !strcmp(checksum, file->checksum)) ||
           print_message("%s: these %s belong to links with the checksum %s, not %s", path_of(file).text,
                         file->kind, checksum ? checksum : "unknown", file->checksum);
}

bool vectors_load(const session *session, const vector_file *file, const trefoil_gauge *gauge,
                  trefoil_spinor **vectors, json_t **metadata)
{
    int dims[4];
    char *text = NULL;
    *vectors = NULL;
    bool loaded = session_check(session, trefoil_gauge_dims(gauge, dims)) &&
                  session_check(session, trefoil_spinor_load(session->context, path_of(file).text, dims,
                                                             vectors, &text));
    json_t *saved = loaded ? json_loads(text, 0, NULL) : NULL;
    free(text);
    loaded = loaded && has_checksum(file, saved);
    *metadata = loaded ? json_incref(saved) : NULL;
    json_decref(saved);
    if (loaded) return true;
    trefoil_spinor_destroy(*vectors);
    *vectors = NULL;
    return false;
}
