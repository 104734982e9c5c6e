/* Deflation of the coarsest level. Its M is not hermitian, so the low modes U are scaled to make their images
 * Q = M U orthonormal. The preconditioner 1 + (U - Q) Q† then gives M the eigenvalue 1 on all of Q, however
 * inexact the modes are. */
#pragma once

#include "multigrid/coarse.h"

void make_room_for_modes(coarse_level *self, int count);
static inline bool is_deflated(const coarse_level *self) { return self->mode_images.domain; }

/* Collective. For the level's present operator; the result does not depend on earlier ones. */
void find_modes(coarse_level *self, level *fine);

/* Collective, with nothing but launches. Applies the preconditioner. `overlaps` is room on the device for a
 * number for each mode and column. */
void divide_modes(const coarse_level *self, field z, field r, scalar *overlaps, column_mask mask);
