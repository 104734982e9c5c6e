/* Each makes calls as MILC does, in a session that has begun, and compares with the reference. They serve
 * one rank and many. */
#pragma once

#include "milc.h"

void assert_hops(staggered_links links, int precision);
void assert_follows_changed_links(reference_lattice lattice);
void assert_inverts(staggered_links links, trefoil_parity parity, int precision);
void assert_inverts_for_offsets(staggered_links links, trefoil_parity parity);
void assert_smears_for_hisq(reference_lattice lattice, int precision);
void assert_inverts_clover(reference_gauge links, double kappa, double csw, int precision);
void assert_measures(reference_lattice lattice, int precision);
