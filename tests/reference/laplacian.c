#include "reference/laplacian.h"

#include <math.h>

static void subtract_hops(reference_gauge gauge, int mu, double phase, reference_spinor in,
                          reference_spinor out)
{
    for (int site = 0; site < reference_volume(in.lattice); site++) {
        bool crosses = reference_coordinate(in.lattice, site, mu) == in.lattice.extent[mu] - 1;
        reference_colour forward =
            reference_colour_scaled(crosses ? -cexp(I * M_PI * phase) : -1, gauge.links[site][mu]);
        reference_colour backward = reference_colour_adjoint(forward);
        int ahead = reference_neighbour(in.lattice, site, mu, 1);
        for (int j = 0; j < in.columns; j++) {
            reference_quark_add(reference_quark_at(out, j, site), &reference_spin_unit, &forward,
                                reference_quark_at(in, j, ahead));
            reference_quark_add(reference_quark_at(out, j, ahead), &reference_spin_unit, &backward,
                                reference_quark_at(in, j, site));
        }
    }
}

reference_spinor reference_laplacian(reference_gauge gauge, int directions, const double phases[4],
                                     reference_spinor in)
{
    reference_spinor out = reference_spinor_scaled(2 * directions, in);
    for (int mu = 0; mu < directions; mu++)
        subtract_hops(gauge, mu, phases[mu], reference_layers_as_columns(in),
                      reference_layers_as_columns(out));
    return out;
}
