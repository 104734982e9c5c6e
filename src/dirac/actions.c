/* The table of actions. */
#include "dirac/dirac.h"

#include "gauge/observables.h"

#include <math.h>

enum {
    PION = 1 << TREFOIL_CHANNEL_G5,
    MESONS = (1 << TREFOIL_CHANNEL_NUCLEON) - 1,
    HADRONS = MESONS | 1 << TREFOIL_CHANNEL_NUCLEON | 1 << TREFOIL_CHANNEL_NUCLEON_NEGATIVE,
    CLOVER = TREFOIL_USES_KAPPA | TREFOIL_USES_CSW
};

dirac_constructor wilson_create, twisted_create, doublet_create, domain_wall_create, staggered_create;

/* Multigrid takes a wilson_type of one layer, whose mass and twist add to D as they are. */
static const struct {
    trefoil_action_info info;
    dirac_constructor *create;
} actions[] = {
    [TREFOIL_ACTION_WILSON] = {{"wilson", TREFOIL_USES_KAPPA, HADRONS, true}, wilson_create},
    [TREFOIL_ACTION_CLOVER] = {{"clover", CLOVER, HADRONS, true}, wilson_create},
    [TREFOIL_ACTION_TWISTED] = {{"twisted", CLOVER | TREFOIL_USES_MU, MESONS, true}, twisted_create},
    [TREFOIL_ACTION_TWISTED_DOUBLET] = {{"twisted-doublet", CLOVER | TREFOIL_USES_MU | TREFOIL_USES_EPSILON,
                                         MESONS, false},
                                        doublet_create},
    [TREFOIL_ACTION_MOBIUS] = {{"mobius", TREFOIL_USES_FIFTH_DIMENSION,
                                HADRONS | 1 << TREFOIL_CHANNEL_MIDPOINT, false},
                               domain_wall_create},
    [TREFOIL_ACTION_STAGGERED] = {{"staggered", TREFOIL_USES_LONG_LINKS, PION, false}, staggered_create},
    [TREFOIL_ACTION_ASQTAD] = {{"asqtad", TREFOIL_USES_U0, PION, false}, staggered_create},
    [TREFOIL_ACTION_HISQ] = {{"hisq", TREFOIL_USES_NAIK_EPSILON, PION, false}, staggered_create},
};

const trefoil_action_info *action_info(trefoil_action action)
{
    return (size_t)action < sizeof actions / sizeof *actions ? &actions[action].info : NULL;
}

dirac_operator *dirac_create(gauge *links, gauge *long_links, const trefoil_operator_options *options)
{
    if (!gauge_require_finite(links) || (long_links && !gauge_require_finite(long_links))) return NULL;
    return actions[options->action].create(
        (dirac_operator){.op = {.lowest_storage = STORAGE_HALF, .usual_solver = TREFOIL_SOLVER_CG},
                         .gauge = links,
                         .long_links = long_links,
                         .options = *options,
                         .spins = 4,
                         .layers = 1});
}

complex_number boundary_factor(double phase)
{
    const double angle = M_PI * remainder(phase, 2);
    return (complex_number){make_number(cos(angle)), make_number(phase == round(phase) ? 0 : sin(angle))};
}
