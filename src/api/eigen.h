/* The checks that eigensolvers and deflation share. */
#pragma once

#include "api/handles.h"

/* Takes the options, gives them `usual_tolerance` unless they have their own, and checks them. */
bool take_eigen_options(trefoil_context *context, trefoil_eigen_options *options,
                        const trefoil_eigen_options *given, double usual_tolerance);

bool require_eigenvector_count(trefoil_context *context, int count, field_shape column);

/* Sets *like to the start vectors, or else to no columns of the lattice and shape that the operator's
 * eigenvectors have on that parity. */
bool take_start(const trefoil_operator *dirac, const trefoil_spinor *start, int parity, field *like);
