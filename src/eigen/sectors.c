#include "eigen/sectors.h"

#include "base/memory.h"
#include "eigen/slices.h"
#include "field/block.h"

#include <stdlib.h>

/* A GPU tunes a product for each width, so products come in few: the powers of two up to this. */
enum { WIDEST_PRODUCT = 16 };

double sector_dimension(const lattice *lattice, field_shape shape, int sectors)
{
    return (double)lattice->global_sites / 2 * parity_count(shape.parity) / sectors * shape.layers *
           shape.reals / 2;
}

/* [sector][row][column], as the block BLAS has them. */
static scalar *allocate_rows(field y, small_matrix a)
{
    return host_allocate(field_report(y), (size_t)a.sectors * a.rows * a.columns, sizeof(scalar),
                         "coefficients");
}

void sector_dots(field x, field y, small_matrix dots)
{
    if (x.shape.columns == 0) return;
    scalar *rows = allocate_rows(y, dots), *next = rows;
    if (rows && dots.sectors > 1) slice_dots(x, y, rows);
    if (rows && dots.sectors == 1) field_dots(x, y, rows);
    for (int s = 0; rows && s < dots.sectors; s++)
        for (int i = 0; i < dots.rows; i++)
            for (int j = 0; j < dots.columns; j++, next++)
                *matrix_entry(dots, s, i, j) = next->re + I * next->im;
    free(rows);
}

static void combine_at_once(field y, int keep, field x, small_matrix a)
{
    scalar *rows = allocate_rows(y, a), *next = rows;
    if (!rows) return;
    for (int s = 0; s < a.sectors; s++)
        for (int i = 0; i < a.rows; i++)
            for (int j = 0; j < a.columns; j++)
                *next++ = (scalar){creal(*matrix_entry(a, s, i, j)), cimag(*matrix_entry(a, s, i, j))};
    if (a.sectors > 1)
        slice_combine(y, keep, x, rows);
    else
        field_block(&(block_operation){.y = y, .keep = keep, .x = all_columns(x), .a = rows});
    free(rows);
}

void sector_combine(field y, int keep, field x, small_matrix a)
{
    if (x.shape.columns == 0 && keep == KEEP_ALL) return;
    for (int first = 0, width = WIDEST_PRODUCT; first < y.shape.columns; first += width) {
        while (first + width > y.shape.columns) width /= 2;
        combine_at_once(field_columns(y, first, width), keep, x, matrix_part(a, 0, first, a.rows, width));
    }
}
