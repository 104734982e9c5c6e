#include "grids.h"

#include <string.h>

static const struct {
    int ranks[4];
    bool is_essential;
} grids[] = {
    {{2, 1, 1, 1}, true},  {{1, 2, 1, 1}, false}, {{1, 1, 2, 1}, false}, {{1, 1, 1, 2}, true},
    {{4, 1, 1, 1}, false}, {{1, 4, 1, 1}, false}, {{1, 1, 4, 1}, false}, {{1, 1, 1, 4}, true},
    {{2, 2, 1, 1}, false}, {{2, 1, 2, 1}, true},  {{2, 1, 1, 2}, false}, {{1, 2, 2, 1}, false},
    {{1, 2, 1, 2}, false}, {{1, 1, 2, 2}, false},
};

reference_lattice whole_lattice(const trefoil_context_options *options, reference_lattice local)
{
    for (int mu = 0; mu < 4; mu++) local.extent[mu] *= options->grid[mu];
    return local;
}

trefoil_context_options row_options(int mu)
{
    trefoil_context_options options = shared_options();
    for (int nu = 0; nu < 4; nu++) options.grid[nu] = nu == mu ? rank_count() : 1;
    return options;
}

reference_lattice use_row(int mu, reference_lattice local)
{
    trefoil_context_options options = row_options(mu);
    use_own_context(&options);
    return whole_lattice(&options, local);
}

static void visit_grids(bool only_essential, reference_lattice local,
                        void (*check)(reference_lattice lattice))
{
    int visited = 0;
    for (int g = 0; g < COUNT(grids); g++) {
        const int *ranks = grids[g].ranks;
        if (ranks[0] * ranks[1] * ranks[2] * ranks[3] != rank_count()) continue;
        if (only_essential && !grids[g].is_essential) continue;
        size_t mark =
            begin_variant("rank %d of %dx%dx%dx%d", own_rank(), ranks[0], ranks[1], ranks[2], ranks[3]);
        trefoil_context_options options = shared_options();
        memcpy(options.grid, ranks, sizeof options.grid);
        use_own_context(&options);
        check(whole_lattice(&options, local));
        release_since(mark);
        visited++;
    }
    assert_that(visited, "start this program on 2 or 4 ranks, not on %d", rank_count());
}

void for_each_grid(reference_lattice local, void (*check)(reference_lattice lattice))
{
    visit_grids(is_on_gpu(), local, check);
}

void for_some_grids(reference_lattice local, void (*check)(reference_lattice lattice))
{
    visit_grids(true, local, check);
}
