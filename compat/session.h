/* What lasts from qudaInit() to qudaFinalize(). */
#pragma once

#include "ranks.h"

#include <quda_milc_interface.h>
#include <trefoil/trefoil.h>

/* An operator, and the fingerprints of the two arrays of MILC's that it stands for. */
typedef struct {
    trefoil_operator *dirac;
    uint64_t fingerprints[2];
} kept_operator;

typedef struct {
    trefoil_context *context;
    int dims[4], local_dims[4];
    size_t sites; /* of this rank */
    QudaVerbosity verbosity;

    const char *call;      /* the one under way, */
    trefoil_layout layout; /* and its arrays */

    kept_operator staggered, clover;
    trefoil_gauge *clover_links;
    double kappa, csw;
} milc_session;

extern milc_session session;

/* Each call that needs a session begins with this. */
void begin_call(const char *name, int precision);

/* These end the job unless all is well. */
void check(trefoil_status status);

static inline void require(bool condition, const char *complaint)
{
    if (!condition) stop("%s: %s", session.call, complaint);
}

static inline void require_given(const void *pointer, const char *name)
{
    if (!pointer) stop("%s: %s is a null pointer", session.call, name);
}

/* A printf for the first rank, if the verbosity is at least `least`. */
__attribute__((format(printf, 2, 3))) void tell(QudaVerbosity least, const char *format, ...);
