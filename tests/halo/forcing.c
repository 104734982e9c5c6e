#include "forcing.h"

void use_forced_halos(int directions, trefoil_transport transport)
{
    begin_variant("halos %d by transport %d", directions, transport);
    trefoil_context_options options = backend_options();
    options.forced_halos = directions;
    options.transport = transport;
    use_own_context(&options);
}

void for_each_halo_choice(unsigned on_gpu, void (*check)(const void *subject), const void *subject)
{
    for (int directions = 0; directions < HALO_CHOICES; directions++) {
        if (is_on_gpu() && !(on_gpu >> directions & 1)) continue;
        size_t mark = keep_mark();
        use_forced_halos(directions, TREFOIL_TRANSPORT_AUTO);
        check(subject);
        release_since(mark);
    }
}
