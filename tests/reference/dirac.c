#include "reference/dirac.h"

#include "support/keep.h"

#include <math.h>

static reference_block site_term(const reference_dirac *dirac, int site)
{
    reference_block term = {0};
    reference_block_add(&term, 4 + dirac->options.mass, reference_spin_unit, reference_colour_unit);
    if (dirac->options.action == TREFOIL_ACTION_WILSON) return term;
    for (int nu = 0; nu < 4; nu++)
        for (int mu = 0; mu < nu; mu++)
            reference_block_add(&term, -dirac->options.csw / 2,
                                reference_spin_product(reference_gamma[mu], reference_gamma[nu]),
                                reference_field_strength(dirac->gauge, site, mu, nu));
    return term;
}

reference_dirac reference_dirac_create(reference_gauge gauge, trefoil_operator_options options)
{
    int volume = reference_volume(gauge.lattice);
    reference_dirac dirac = {gauge, options, kept_memory(volume, sizeof(reference_block)),
                             kept_memory(volume, sizeof(reference_block))};
    for (int site = 0; site < volume; site++) {
        dirac.site_terms[site] = site_term(&dirac, site);
        dirac.site_inverses[site] = reference_block_inverse(dirac.site_terms[site]);
    }
    return dirac;
}

static reference_colour link_with_phase(const reference_dirac *dirac, int site, int mu, int step)
{
    reference_colour link = reference_link(dirac->gauge, site, mu, step);
    int to = reference_coordinate(dirac->gauge.lattice, site, mu) + step;
    if (to >= 0 && to < dirac->gauge.lattice.extent[mu]) return link;
    return reference_colour_scaled(cexp(M_PI * dirac->options.phases[mu] * step * I), link);
}

static void add_hop(const reference_dirac *dirac, int mu, int step, bool adjoint, reference_spinor in,
                    reference_spinor out)
{
    reference_spin projector =
        reference_spin_sum(reference_spin_unit, adjoint ? step : -step, reference_gamma[mu]);
    for (int site = 0; site < reference_volume(in.lattice); site++) {
        reference_colour link = link_with_phase(dirac, site, mu, step);
        int neighbour = reference_neighbour(in.lattice, site, mu, step);
        for (int j = 0; j < in.columns; j++)
            reference_quark_add(reference_quark_at(out, j, site), &projector, &link,
                                reference_quark_at(in, j, neighbour));
    }
}

static reference_spinor hop(const reference_dirac *dirac, bool adjoint, reference_spinor in)
{
    reference_spinor out = reference_spinor_zero(in.lattice, in.columns);
    for (int mu = 0; mu < 4; mu++) {
        add_hop(dirac, mu, 1, adjoint, in, out);
        add_hop(dirac, mu, -1, adjoint, in, out);
    }
    return out;
}

/* A - H (1 / A) H / 4 */
static reference_spinor even_odd(const reference_dirac *dirac, bool adjoint, reference_spinor in)
{
    reference_spinor other = reference_blocks_apply(dirac->site_inverses, adjoint, hop(dirac, adjoint, in));
    return reference_spinor_sum(reference_blocks_apply(dirac->site_terms, adjoint, in), -0.25,
                                hop(dirac, adjoint, other));
}

static reference_spinor symmetric_even_odd(const reference_dirac *dirac, bool adjoint, reference_spinor in)
{
    if (adjoint) return even_odd(dirac, true, reference_blocks_apply(dirac->site_inverses, true, in));
    return reference_blocks_apply(dirac->site_inverses, false, even_odd(dirac, false, in));
}

reference_spinor reference_apply(const reference_dirac *dirac, trefoil_part part, bool adjoint,
                                 reference_spinor in)
{
    switch (part) {
    case TREFOIL_PART_HOP: return hop(dirac, adjoint, in);
    case TREFOIL_PART_SITE: return reference_blocks_apply(dirac->site_terms, adjoint, in);
    case TREFOIL_PART_SITE_INVERSE: return reference_blocks_apply(dirac->site_inverses, adjoint, in);
    case TREFOIL_PART_EVEN_ODD: return even_odd(dirac, adjoint, in);
    case TREFOIL_PART_EVEN_ODD_SYMMETRIC: return symmetric_even_odd(dirac, adjoint, in);
    case TREFOIL_PART_FULL: break;
    }
    return reference_spinor_sum(reference_blocks_apply(dirac->site_terms, adjoint, in), -0.5,
                                hop(dirac, adjoint, in));
}

reference_spinor reference_residual(const reference_dirac *dirac, reference_spinor x, reference_spinor b)
{
    return reference_spinor_sum(b, -1, reference_apply(dirac, TREFOIL_PART_FULL, false, x));
}

static double quark_norm2(const reference_quark *quark)
{
    double sum = 0;
    for (int i = 0; i < 12; i++) sum += creal(conj(quark->at[i]) * quark->at[i]);
    return sum;
}

double reference_heavy_quark_residual(reference_spinor x, reference_spinor residual)
{
    double sum = 0;
    for (int site = 0; site < reference_volume(x.lattice); site++) {
        double norm2 = quark_norm2(&x.quarks[site]);
        sum += norm2 > 0 ? quark_norm2(&residual.quarks[site]) / norm2 : 1;
    }
    return sqrt(sum / reference_volume(x.lattice));
}
