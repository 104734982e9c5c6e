/* Files of spinors, such as propagators and eigenvectors. The conventions of trefoil.h hold. */

#ifndef TREFOIL_SPINOR_FILE_H
#define TREFOIL_SPINOR_FILE_H

#include "spinor.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TREFOIL_MAX_METADATA (1 << 26) /* bytes */

/* Saves all columns, in their own precision and parity, with `metadata`: any text, or null for none. Writes
 * beside `path` and renames, so an earlier file stays whole whatever happens. */
TREFOIL_API trefoil_status trefoil_spinor_save(const trefoil_spinor *spinor, const char *path,
                                               const char *metadata);

/* Makes a spinor with the shape and the very bits that were saved, on any device and process grid. The file
 * must be for `dims`, unless that is null. Unless `metadata` is null, it is set to a text to free(). */
TREFOIL_API trefoil_status trefoil_spinor_load(trefoil_context *context, const char *path, const int dims[4],
                                               trefoil_spinor **spinor, char **metadata);

/* Local. */
TREFOIL_API trefoil_status trefoil_spinor_dims(const trefoil_spinor *spinor, int dims[4]);

#ifdef __cplusplus
}
#endif

#endif
