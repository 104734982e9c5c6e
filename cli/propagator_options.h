/* What `propagator` is asked to measure on each gauge field. */
#pragma once

#include "eigen_deflation.h"
#include "fixing_options.h"
#include "propagator_hadrons.h"
#include "propagator_saved.h"
#include "setup.h"
#include "smear_options.h"

typedef struct {
    action_settings action;
    fixing_settings fixing;
    smear_settings smearing;
    hadron_settings hadrons;
    trefoil_solver_options solver;
    setup_settings setup;
    deflation_settings deflation;
    saved_settings saved;
} propagator_settings;

enum { MOST_PROPAGATOR_GROUPS = 16 };

extern const command_usage propagator_usage;

propagator_settings propagator_defaults(void);

/* Sets the first of the groups, and returns how many. */
int propagator_groups(propagator_settings *settings, option_group groups[MOST_PROPAGATOR_GROUPS]);

/* Refuses options that do not go together, and fills in what follows from those given. */
void propagator_complete(propagator_settings *settings);
