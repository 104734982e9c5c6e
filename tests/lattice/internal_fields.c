#include "internal_fields.h"

#include "api/handles.h"
#include "field/host_order.h"

#include <string.h>

static void leave_device(void *entered) { device_leave(entered); }

static void release_domain(void *acquired) { domain_release(acquired); }

static void release_field(void *created) { field_release(created); }

device *enter_device(void)
{
    device *opened = &test_context()->device;
    device_enter(opened);
    return keep(opened, leave_device);
}

domain *make_domain(device *device, reference_lattice lattice)
{
    domain *acquired = domain_acquire(device, lattice.extent, 0);
    assert_ok(device->report->status);
    return keep(acquired, release_domain);
}

field keep_field(field created)
{
    field *kept = keep(kept_memory(1, sizeof *kept), release_field);
    *kept = created;
    assert_ok(field_report(created)->status);
    return created;
}

reference_spinor download_field(field spinors)
{
    reference_lattice local;
    memcpy(local.extent, spinors.domain->lattice.extent, sizeof local.extent);
    reference_spinor x = reference_spinor_zero(local, spinors.shape.columns);
    spinors_transfer(spinors, x.quarks, &default_layout, TO_ARRAY);
    assert_ok(field_report(spinors)->status);
    return x;
}
