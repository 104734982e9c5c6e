#include "margins.h"

#include "api/handles.h"
#include "field/padded.h"
#include "internal_fields.h"

/* The site of the whole lattice, or -1 if it lies further out than `depth`. */
static int original_site(const lattice *padded, reference_lattice whole, int site, int depth)
{
    int x[4];
    natural_coordinates(padded->extent, site, x);
    for (int mu = 0; mu < 4; mu++) {
        const int spare = padded->margin[mu] - depth;
        if (x[mu] < spare || x[mu] >= padded->extent[mu] - spare) return -1;
        x[mu] = (x[mu] + padded->origin[mu] + whole.extent[mu]) % whole.extent[mu];
    }
    return reference_site(whole, x);
}

static void assert_margins(const lattice *padded, const lattice *plain, int depth)
{
    for (int mu = 0; mu < 4; mu++) {
        const int margin = padded->margin[mu];
        assert_true(plain->split >> mu & 1 ? margin >= depth : margin == 0);
        assert_int_equal(padded->extent[mu], plain->extent[mu] + 2 * margin);
        assert_int_equal(padded->origin[mu], plain->origin[mu] - margin);
    }
}

void assert_pads(reference_lattice lattice, trefoil_precision precision, int depth)
{
    size_t mark = begin_variant("depth %d in %s", depth, precision_name(precision));
    trefoil_spinor *source =
        upload_spinor_as(reference_spinor_random(lattice, 1, 1), precision, TREFOIL_PARITY_BOTH);
    reference_spinor whole = download_spinor(source, lattice);
    enter_device();
    field padded = keep_field(field_pad(source->field, depth));
    assert_margins(&padded.domain->lattice, &source->field.domain->lattice, depth);
    reference_spinor found = download_field(padded);
    for (int site = 0; site < reference_volume(found.lattice); site++) {
        const int original = original_site(&padded.domain->lattice, lattice, site, depth);
        if (original >= 0)
            assert_memory_equal(&found.quarks[site], &whole.quarks[original], sizeof(reference_quark));
    }
    release_since(mark);
}
