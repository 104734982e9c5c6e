/* Sources for propagators. */
#pragma once

#include "field/field.h"

/* Fails, naming the direction, unless the site lies in the lattice. `name` is what the caller calls it. */
bool require_site(const domain *domain, const int site[4], const char *name);

/* As trefoil_spinor_point_source(), for valid arguments. */
bool set_point_source(field source, const int site[4], int first_index);
