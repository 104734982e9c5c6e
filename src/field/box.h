/* Copies of boxes of sites, between fields of one shape on any two lattices, or between ranks. The fields
 * have both parities and at most 72 reals a site in all their columns. */
#pragma once

#include "field/field.h"

site_box whole_box(const lattice *lattice);

void copy_box(field to, site_box to_box, field from, site_box from_box);

typedef struct {
    site_box sent, received;
    int to, from; /* ranks */
} box_move;

/* Collective. Makes one or two moves at once. */
void move_boxes(field field, const box_move *moves, int count);
