#include "device_array.h"

#include "support/harness.h"

#include <dlfcn.h>
#include <string.h>

/* On 64-bit systems the driver's device addresses are passed as pointers are. */
static struct {
    void *library, *context;
    int (*get_device)(int *device, int ordinal);
    int (*retain_primary)(void **context, int device);
    int (*push)(void *context);
    int (*pop)(void **context);
    int (*synchronize)(void);
    int (*allocate)(void **address, size_t bytes);
    int (*release)(void *address);
    int (*copy)(void *to, const void *from, size_t bytes);
} driver;

static void find(void *function, const char *name)
{
    void *address = dlsym(driver.library, name);
    assert_that(address, "the driver lacks %s", name);
    memcpy(function, &address, sizeof address);
}

static void load_driver(void)
{
    driver.library = dlopen("libcuda.so.1", RTLD_NOW);
    assert_non_null(driver.library);
    find(&driver.get_device, "cuDeviceGet");
    find(&driver.retain_primary, "cuDevicePrimaryCtxRetain");
    find(&driver.push, "cuCtxPushCurrent_v2");
    find(&driver.pop, "cuCtxPopCurrent_v2");
    find(&driver.synchronize, "cuCtxSynchronize");
    find(&driver.allocate, "cuMemAlloc_v2");
    find(&driver.release, "cuMemFree_v2");
    find(&driver.copy, "cuMemcpy");
    int device = 0;
    assert_int_equal(driver.get_device(&device, 0), 0);
    assert_int_equal(driver.retain_primary(&driver.context, device), 0);
}

static void enter_driver(void)
{
    if (!driver.context) load_driver();
    assert_int_equal(driver.push(driver.context), 0);
}

static void leave_driver(void)
{
    void *context = NULL;
    assert_int_equal(driver.synchronize(), 0);
    assert_int_equal(driver.pop(&context), 0);
}

static bool on_gpu(void) { return backend_options().device == TREFOIL_DEVICE_GPU; }

static void release_on_gpu(void *address)
{
    enter_driver();
    assert_int_equal(driver.release(address), 0);
    leave_driver();
}

static void *allocate(size_t bytes)
{
    if (!on_gpu()) return kept_memory(bytes, 1);
    void *address = NULL;
    enter_driver();
    assert_int_equal(driver.allocate(&address, bytes), 0);
    leave_driver();
    return keep(address, release_on_gpu);
}

static void *copy(void *to, const void *from, size_t bytes)
{
    if (!on_gpu()) return memcpy(to, from, bytes);
    assert_ok(trefoil_context_synchronize(test_context()));
    enter_driver();
    assert_int_equal(driver.copy(to, from, bytes), 0);
    leave_driver();
    return to;
}

void *copy_to_device(host_array from) { return copy(allocate(from.bytes), from.data, from.bytes); }

void copy_from_device(host_array to, const void *from) { copy(to.data, from, to.bytes); }
