#include "backend/cuda/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(report *report, const char *what, const char *const *files,
                  const library_function *functions, size_t count, void *table)
{
    void *library = NULL;
    for (const char *const *file = files; *file && !library; file++)
        library = dlopen(*file, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return report_failure(report, TREFOIL_ERROR_DEVICE, "no GPU can be used: %s (%s) was not found", what,
                              files[0]);
    for (size_t k = 0; k < count; k++) {
        void *function = dlsym(library, functions[k].name);
        if (!function)
            return report_failure(report, TREFOIL_ERROR_DEVICE,
                                  "no GPU can be used: %s is too old, and lacks %s", what, functions[k].name);
        memcpy((char *)table + functions[k].offset, &function, sizeof function);
    }
    return true;
}
