/* The files of --save-propagators and --save-eigenvectors. Functions that return false have said why. */
#pragma once

#include "session.h"

/* Its path is FOLDER/NAME.INDEX.KIND. */
typedef struct {
    const char *folder, *name;
    int index;
    const char *kind;
    const char *checksum; /* of the gauge file */
} vector_file;

/* Makes the folder if there is none, and finds what would stop files being written there. */
bool vector_folder_prepare(const char *folder);

/* As the first rank sees it. */
bool vectors_exist(const vector_file *file);

/* The metadata is the result, without what it cost, and with the checksum and the parameters. Adds the path
 * to the result, as `saved`. */
bool vectors_save(const session *session, const vector_file *file, const trefoil_spinor *vectors,
                  json_t *parameters, json_t *result);

/* Refuses those of other extents than the gauge field's, or of another checksum. */
bool vectors_load(const session *session, const vector_file *file, const trefoil_gauge *gauge,
                  trefoil_spinor **vectors, json_t **metadata);
