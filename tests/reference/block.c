#include "reference/block.h"

void reference_block_add(reference_block *block, double factor, reference_spin spin, reference_colour colour)
{
    for (int i = 0; i < 12; i++)
        for (int j = 0; j < 12; j++)
            block->at[i][j] += factor * spin.at[i / 3][j / 3] * colour.at[i % 3][j % 3];
}

static void add_row(reference_block pair[2], int to, double complex factor, int from)
{
    for (int side = 0; side < 2; side++)
        for (int j = 0; j < 12; j++) pair[side].at[to][j] += factor * pair[side].at[from][j];
}

static void divide_row(reference_block pair[2], int row, double complex divisor)
{
    for (int side = 0; side < 2; side++)
        for (int j = 0; j < 12; j++) pair[side].at[row][j] /= divisor;
}

reference_block reference_block_inverse(reference_block block)
{
    reference_block pair[2] = {block};
    reference_block_add(&pair[1], 1, reference_spin_unit, reference_colour_unit);
    for (int k = 0; k < 12; k++) {
        divide_row(pair, k, pair[0].at[k][k]);
        for (int i = 0; i < 12; i++)
            if (i != k) add_row(pair, i, -pair[0].at[i][k], k);
    }
    return pair[1];
}

reference_spinor reference_blocks_apply(const reference_block *blocks, bool adjoint, reference_spinor in)
{
    reference_spinor out = reference_spinor_zero(in.lattice, in.columns);
    size_t volume = reference_volume(in.lattice);
    for (size_t q = 0; q < reference_quark_count(in); q++) {
        const reference_block *block = &blocks[q % volume];
        for (int i = 0; i < 12; i++)
            for (int j = 0; j < 12; j++)
                out.quarks[q].at[i] +=
                    (adjoint ? conj(block->at[j][i]) : block->at[i][j]) * in.quarks[q].at[j];
    }
    return out;
}
