/* Seeded damage to files, aimed at their headers. `state` is that of reference_random(). */
#pragma once

#include "io/blob.h"

typedef blob blob_change(blob bytes, uint64_t *state);

/* One change to bits, numbers, words or spans. */
blob_change change_at_random;

/* Applies `change` to the whole file, to its first bytes, or within a LIME record, which keeps a true
 * length. */
blob mutated(blob file, blob_change *change, uint64_t *state);
