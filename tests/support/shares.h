/* This rank's share of the reference's whole fields, as test_context() divides them. */
#pragma once

#include "reference/gauge.h"
#include "reference/spinor.h"

/* A program with several ranks sets this. It must replace the bytes by their bitwise or over the ranks of
 * test_context(). */
extern void (*merge_over_ranks)(void *bytes, size_t count);

/* On one rank, these return their argument. */
reference_gauge own_links(reference_gauge whole);
reference_spinor own_quarks(reference_spinor whole);

/* Fills `whole`, which must be zero, from each rank's `own`, which the two above made of it. */
void gather_links(reference_gauge whole, reference_gauge own);
void gather_quarks(reference_spinor whole, reference_spinor own);
