/* The library's own fields, on the device of test_context(), kept until the test ends. */
#pragma once

#include "field/field.h"
#include "support/fields.h"

/* Stays within a call on the device, for as long as that is kept. */
device *enter_device(void);

domain *make_domain(device *device, reference_lattice lattice);
field keep_field(field created);

/* The local sites of a spinor field. */
reference_spinor download_field(field spinors);
