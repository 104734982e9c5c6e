/* Runs a stencil across ranks: its faces travel while its interior is worked on. */
#pragma once

#include "backend/exchange.h"
#include "field/field.h"

typedef struct {
    exchange exchange;
    view send[HOPS], receive[HOPS]; /* by the receiver's hop */
} halo;

/* Collective. Makes room for two records of FACE_REALS for each column, layer and face site of `in`. */
void halo_prepare(halo *prepared, field in);

/* As that, for faces of any other layout: `faces` has the strides of each direction's. */
void halo_prepare_faces(halo *prepared, device *device, const lattice *lattice, const view faces[4],
                        int columns);

/* `pack` fills the `send` views. The sites that need no halo get `interior`, and the others `boundary`,
 * which reads the `receive` views. Those two are launches of the same sites, columns and sums. */
void halo_run(halo *halo, launch pack, launch interior, launch boundary);
