/* Propagators and correlators. The conventions of trefoil.h hold. */

#ifndef TREFOIL_MEASURE_H
#define TREFOIL_MEASURE_H

#include "solver.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Solves for the unit sources at `origin`, in smaller batches if memory is short, and fills in a result
 * for each. `propagator` is in double precision, and trefoil_operator_shapes() gives its shape:
 * - 12 columns, in the order 3 * spin + colour of the source, or 3 for staggered quarks;
 * - for a doublet, 12 for each flavour of the source, with the sink's flavours as layers;
 * - for domain walls, the quark field as layer 0 and the field at the midpoint as layer 1. */
TREFOIL_API trefoil_status trefoil_propagator(trefoil_operator *dirac, const int origin[4],
                                              const trefoil_solver_options *options,
                                              trefoil_spinor *propagator, trefoil_solve_result *results);

/* As that for several masses, whose columns and results follow one another. Staggered quarks share one
 * multi-shift CG, unless another solver is asked for. The operator keeps its own mass. */
TREFOIL_API trefoil_status trefoil_propagators(trefoil_operator *dirac, const double *masses, int mass_count,
                                               const int origin[4], const trefoil_solver_options *options,
                                               trefoil_spinor *propagators, trefoil_solve_result *results);

typedef enum {
    TREFOIL_CHANNEL_G5, /* pion */
    TREFOIL_CHANNEL_GX, /* rho, in its three polarisations */
    TREFOIL_CHANNEL_GY,
    TREFOIL_CHANNEL_GZ,
    TREFOIL_CHANNEL_1,
    TREFOIL_CHANNEL_GTG5,
    TREFOIL_CHANNEL_NUCLEON,
    TREFOIL_CHANNEL_MIDPOINT /* the pion of a domain wall's midpoint; over the pion, the residual mass */
} trefoil_channel;

/* Sets correlators[k * T + t] for channels[k], with t counted from the source. `dirac` and `origin` are
 * those that made the propagator, and the action must have the channels. */
TREFOIL_API trefoil_status trefoil_correlators(const trefoil_operator *dirac, const int origin[4],
                                               const trefoil_spinor *propagator,
                                               const trefoil_channel *channels, int channel_count,
                                               double *correlators);

#ifdef __cplusplus
}
#endif

#endif
