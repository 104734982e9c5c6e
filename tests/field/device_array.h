/* Arrays where an application on the current back end would have them: on a GPU, in the memory of the
 * primary CUDA context. */
#pragma once

#include "support/orders.h"

/* The copy is kept until the test ends. */
void *copy_to_device(host_array from);
void copy_from_device(host_array to, const void *from);
