#include "backend/backend.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static domain *create_domain(device *device, const lattice *lattice)
{
    domain *created = host_allocate(device->report, 1, sizeof *created, "a lattice");
    if (!created) return NULL;
    *created = (domain){.device = device, .lattice = *lattice, .next = device->domains};
    if (!device->backend->lay_out(created)) {
        free(created);
        return NULL;
    }
    return device->domains = created;
}

domain *domain_acquire(device *device, const int dims[4], size_t wanted_site_bytes)
{
    lattice lattice;
    if (!report_ok(device->report) || !lattice_initialise(device->report, &lattice, dims)) return NULL;
    if (lattice.sites * wanted_site_bytes > device->capacity) {
        device_memory_is_short(device, lattice.sites * wanted_site_bytes, "a field");
        return NULL;
    }
    domain *found = device->domains;
    while (found && memcmp(found->lattice.global, dims, sizeof found->lattice.global) != 0)
        found = found->next;
    if (!found) found = create_domain(device, &lattice);
    if (found) found->references++;
    return found;
}

void domain_release(domain *released)
{
    if (!released || --released->references > 0) return;
    domain **link = &released->device->domains;
    while (*link != released) link = &(*link)->next;
    *link = released->next;
    lane_map_release(&released->lanes);
    free(released);
}
