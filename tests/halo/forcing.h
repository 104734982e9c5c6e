/* Contexts of one rank that exchange halos with themselves. */
#pragma once

#include "support/harness.h"

enum { HALOS_ZT = 12, HALOS_XYZT = 15, HALO_CHOICES = 16 };

/* Sets of choices: bit d stands for forced_halos = d. */
enum { ONLY_ZT = 1 << HALOS_ZT, ONLY_XYZT = 1 << HALOS_XYZT, EACH_CHOICE = (1 << HALO_CHOICES) - 1 };

void use_forced_halos(int directions, trefoil_transport transport);

/* Calls `check` on a context with each of the 16 choices. A GPU compiles kernels for each, so it gets only
 * those in `on_gpu`. */
void for_each_halo_choice(unsigned on_gpu, void (*check)(const void *subject), const void *subject);
