/* D x = b for a Wilson or clover operator, with the even sites as the unknowns unless `form` is none. */
#pragma once

#include "dirac/wilson_stencil.h"

/* `exact` gives true residuals and `inner` the reduced operator. Null after a failure. */
linear_system *wilson_system_open(const wilson_stencil *exact, const wilson_stencil *inner,
                                  const system_request *request);
