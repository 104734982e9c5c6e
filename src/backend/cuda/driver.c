#include "backend/cuda/driver.h"

#include "backend/cuda/library.h"

#define CUDA_ENTRY(member, symbol, parameters) {#symbol, offsetof(cuda_driver, member)},

bool cuda_driver_load(report *report, cuda_driver *driver)
{
    static const char *const files[] = {"libcuda.so.1", NULL};
    static const library_function functions[] = {CUDA_FUNCTIONS(CUDA_ENTRY)};
    return library_load(report, "the CUDA driver", files, functions, sizeof functions / sizeof *functions,
                        driver);
}
