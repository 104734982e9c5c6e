/* A list of orthonormal vectors. It lies in two fields, so that the one that will hold the results can serve
 * as its first part. All functions that take a matrix are collective. */
#pragma once

#include "eigen/sectors.h"

typedef struct {
    field head, tail;
    int sectors;
} basis;

/* Copy between a block and as many vectors of the basis, from `first`. */
void basis_get(const basis *v, int first, field block);
void basis_put(const basis *v, int first, field block);

/* As in sectors.h, for the vectors from `first` that the matrix has rows for. */
void basis_dots(const basis *v, int first, field y, small_matrix dots);
void basis_combine(field y, int keep, const basis *v, int first, small_matrix a);

/* Replaces the first q.columns vectors by V q, in place, and spoils the others that q has rows for. q is a
 * whole matrix with orthonormal columns. A vector may come out negated, and q is left with those signs on its
 * diagonal. The wider the scratch, the fewer the passes. */
void basis_rotate(const basis *v, small_matrix q, field scratch);

/* Sets a whole square matrix whose product with the block is orthonormal, but in directions that rounding
 * hides. Returns whether the block was nearly so already. */
bool find_orthonormaliser(field block, small_matrix factors);

/* Makes a block orthonormal, and orthogonal to the first `overlaps.rows` vectors. `overlaps` gets the dots of
 * those with the block as it was. Random vectors make up for any rank that is lacking. */
void basis_orthonormalise(const basis *v, field block, field scratch, small_matrix overlaps, uint64_t *seed);
