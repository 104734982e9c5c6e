#include "io/spinor_file.h"
#include "api/handles.h"

#include <stdlib.h>
#include <string.h>

trefoil_status trefoil_spinor_save(const trefoil_spinor *spinor, const char *path, const char *metadata)
{
    if (!spinor) return TREFOIL_ERROR_ARGUMENT;
    trefoil_context *context = spinor->context;
    if (!metadata) metadata = "";
    if (enter(context) && require_given(context, path, "path") &&
        require_range(context, (long long)strlen(metadata), 0, TREFOIL_MAX_METADATA,
                      "the length of the metadata") &&
        comm_agree(&context->comm))
        spinor_file_write(spinor->field, path, metadata);
    return leave(context);
}

trefoil_status trefoil_spinor_load(trefoil_context *context, const char *path, const int dims[4],
                                   trefoil_spinor **spinor, char **metadata)
{
    if (spinor) *spinor = NULL;
    if (metadata) *metadata = NULL;
    if (!context) return TREFOIL_ERROR_ARGUMENT;
    char *text = NULL;
    if (enter(context) && require_given(context, path, "path") && require_given(context, spinor, "spinor") &&
        comm_agree(&context->comm))
        *spinor = wrap_spinor(context, spinor_file_read(&context->device, path, dims, &text), NULL);
    if (metadata && report_ok(&context->report))
        *metadata = text;
    else
        free(text);
    return leave(context);
}
