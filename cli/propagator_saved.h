/* What `propagator` takes from the files of earlier runs. Functions that return false have said why. */
#pragma once

#include "campaign.h"

typedef struct {
    const char *propagators, *eigenvectors; /* folders; each may be null */
} saved_settings;

option_group saved_group(saved_settings *settings);

/* Loads the quark of result `index`, and adds its solves to `result`, which so far has the input. Refuses one
 * of another action or source, or with a true residual above the tolerance. */
bool load_propagator(const campaign_file *file, const saved_settings *settings, int index, double tolerance,
                     json_t *result, trefoil_spinor *quark);

/* Deflates with the first `count` of the eigenvectors of that mass, unless their operator is not the `wanted`
 * one. *description is as deflation_set_up()'s. */
bool load_low_modes(const campaign_file *file, const saved_settings *settings, int mass_index, int count,
                    const json_t *wanted, trefoil_operator *dirac, json_t **description);
