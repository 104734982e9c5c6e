#include "calls.h"

#include "reference/smearing.h"
#include "support/shares.h"

#include <math.h>
#include <string.h>

static const double TARGET = 1e-11;

/* What the rounding of MILC's arrays may add to an error. */
static double slack(int precision) { return precision == FLOATS ? 2e-6 : 1e-14; }

static trefoil_parity other(trefoil_parity parity)
{
    return parity == TREFOIL_PARITY_EVEN ? TREFOIL_PARITY_ODD : TREFOIL_PARITY_EVEN;
}

static void assert_arrays_hop(staggered_links links, const void *fat, const void *three, int precision)
{
    const reference_spinor in = random_vector(links.fat.lattice, 1), earlier = random_vector(in.lattice, 2);
    void *source = milc_vector(in, precision), *result = milc_vector(earlier, precision);
    int iterations = -1;
    qudaDslash(precision, precision, staggered_arguments(TREFOIL_PARITY_EVEN), fat, three, source, result,
               &iterations);
    assert_spinors_near(reference_spinor_on(TREFOIL_PARITY_ODD, vector_from_milc(result, in, precision)),
                        reference_spinor_on(TREFOIL_PARITY_ODD, earlier), slack(precision));
    qudaDslash(precision, precision, staggered_arguments(TREFOIL_PARITY_ODD), fat, three, source, result,
               &iterations);
    assert_spinors_near(vector_from_milc(result, in, precision), milc_hop(links, in), slack(precision));
    assert_int_equal(iterations, 0);
}

void assert_hops(staggered_links links, int precision)
{
    assert_arrays_hop(links, milc_links(links.fat, precision), milc_links(links.three, precision), precision);
}

/* The least changes are one link's sign, on one rank, and the loss of the long links. */
void assert_follows_changed_links(reference_lattice lattice)
{
    staggered_links links = general_links(lattice, 1);
    void *arrays[2] = {milc_links(links.fat, DOUBLES), milc_links(links.three, DOUBLES)};
    const size_t bytes = reference_volume(own_links(links.fat).lattice) * sizeof *links.fat.links;
    assert_arrays_hop(links, arrays[0], arrays[1], DOUBLES);
    for (int k = 0; k < 2; k++) {
        const reference_gauge changed = k ? links.three : links.fat;
        reference_colour *link = &changed.links[k ? reference_volume(lattice) - 1 : 0][3];
        *link = reference_colour_scaled(-1, *link);
        memcpy(arrays[k], milc_links(changed, DOUBLES), bytes);
        assert_arrays_hop(links, arrays[0], arrays[1], DOUBLES);
    }
    links.three.links = NULL;
    assert_arrays_hop(links, arrays[0], NULL, DOUBLES);
}

static double staggered_residual(staggered_links links, double offset, trefoil_parity parity,
                                 reference_spinor x, reference_spinor b)
{
    return reference_norm(reference_spinor_on(parity, milc_residual(links, offset, x, b))) /
           reference_norm(reference_spinor_on(parity, b));
}

void assert_inverts(staggered_links links, trefoil_parity parity, int precision)
{
    const double mass = 0.3;
    const reference_spinor b = random_vector(links.fat.lattice, 1), guess = random_vector(b.lattice, 2);
    void *solution = milc_vector(guess, precision);
    double residual, fermilab_residual;
    int iterations = -1;
    qudaInvert(precision, precision, mass, staggered_arguments(parity), TARGET, 0,
               milc_links(links.fat, precision), milc_links(links.three, precision),
               milc_vector(b, precision), solution, &residual, &fermilab_residual, &iterations);
    const reference_spinor x = vector_from_milc(solution, b, precision);
    assert_at_most(residual, TARGET);
    assert_near(staggered_residual(links, 4 * mass * mass, parity, x, b), residual, slack(precision));
    assert_in_range(iterations, 5, LONGEST_SOLVE - 1);
    assert_spinors_near(reference_spinor_on(other(parity), x), reference_spinor_on(other(parity), guess),
                        slack(precision));
}

/* The least offset has no target, and a later one has the tightest. */
void assert_inverts_for_offsets(staggered_links links, trefoil_parity parity)
{
    enum { OFFSETS = 4 };
    double offsets[OFFSETS] = {1, 0.3, 8, 2}, residuals[OFFSETS], fermilab_residuals[OFFSETS];
    const double targets[OFFSETS] = {1e-6, 0, 1e-14, 0}, fermilab_targets[OFFSETS] = {0};
    const reference_spinor b = random_vector(links.fat.lattice, 1);
    void *solutions[OFFSETS];
    for (int k = 0; k < OFFSETS; k++) solutions[k] = milc_vector(reference_spinor_scaled(1e30, b), DOUBLES);
    int iterations = -1;
    qudaMultishiftInvert(DOUBLES, DOUBLES, OFFSETS, offsets, staggered_arguments(parity), targets,
                         fermilab_targets, milc_links(links.fat, DOUBLES), milc_links(links.three, DOUBLES),
                         milc_vector(b, DOUBLES), solutions, residuals, fermilab_residuals, &iterations);
    assert_in_range(iterations, 5, LONGEST_SOLVE - 1);
    for (int k = 0; k < OFFSETS; k++) {
        const reference_spinor x = vector_from_milc(solutions[k], b, DOUBLES);
        assert_at_most(residuals[k], targets[k] ? targets[k] : targets[0]);
        assert_near(staggered_residual(links, offsets[k], parity, x, b), residuals[k], 2e-15);
    }
}

/* With phases in the links, each plaquette that a path encloses turns the sign of its weight. */
void assert_smears_for_hisq(reference_lattice lattice, int precision)
{
    const double epsilon = -0.2, first[6] = {1.0 / 8, 0, -1.0 / 16, 1.0 / 64, -1.0 / 384, 0};
    const double second[6] = {1 + epsilon / 8, -(1 + epsilon) / 24, first[2], first[3], first[4], -1.0 / 8};
    const reference_gauge links = reference_gauge_create(lattice, SMOOTH_LINKS, 1);
    void *arrays[4];
    for (int k = 0; k < COUNT(arrays); k++) arrays[k] = milc_links(with_phases(links, 1), precision);
    void *thin = arrays[0], *unitary = arrays[1], *fat = arrays[2], *three = arrays[3];
    const QudaFatLinkArgs_t arguments = {0};

    qudaLoadUnitarizedLink(precision, arguments, first, thin, fat, NULL);
    qudaLoadKSLink(precision, arguments, first, thin, three, NULL);
    assert_near(
        gauge_distance(links_from_milc(fat, lattice, precision), links_from_milc(three, lattice, precision)),
        0, 0);

    qudaLoadUnitarizedLink(precision, arguments, first, thin, NULL, unitary);
    qudaLoadKSLink(precision, arguments, second, unitary, fat, three);
    staggered_links expected;
    reference_hisq_links(links, epsilon, &expected.fat, &expected.three);
    assert_at_most(gauge_distance(links_from_milc(fat, lattice, precision), with_phases(expected.fat, 1)),
                   slack(precision));
    assert_at_most(gauge_distance(links_from_milc(three, lattice, precision), with_phases(expected.three, 3)),
                   slack(precision) / 24);
}

void assert_inverts_clover(reference_gauge links, double kappa, double csw, int precision)
{
    const reference_dirac dirac = milc_clover(links, kappa, csw);
    const reference_spinor b = reference_spinor_random(links.lattice, 1, 1);
    void *solution = milc_vector(reference_spinor_scaled(NAN, b), precision);
    const QudaInvertArgs_t arguments = {.max_iter = LONGEST_SOLVE, .solver_type = QUDA_BICGSTAB_INVERTER};
    double residual, fermilab_residual;
    int iterations = -1;
    qudaCloverInvert(precision, precision, kappa, kappa * csw, arguments, TARGET, 0,
                     milc_links(links, precision), milc_clover_term(&dirac, precision), NULL,
                     milc_vector(b, precision), solution, &residual, &fermilab_residual, &iterations);
    const reference_spinor x = reference_spinor_scaled(2 * kappa, vector_from_milc(solution, b, precision));
    assert_at_most(residual, TARGET);
    assert_near(reference_norm(reference_residual(&dirac, x, b)) / reference_norm(b), residual,
                slack(precision));
    assert_in_range(iterations, 3, LONGEST_SOLVE - 1);
}

/* Time links of zero leave only the three planes in space. */
static double spatial_plaquette(reference_gauge links)
{
    const reference_gauge spatial = reference_gauge_scaled(1, links);
    for (int site = 0; site < reference_volume(links.lattice); site++)
        spatial.links[site][3] = (reference_colour){0};
    return 2 * reference_plaquette(spatial);
}

static QudaMILCSiteArg_t in_site_structs(reference_gauge links, int precision)
{
    const size_t sites = reference_volume(own_links(links).lattice), bytes = 72 * sizeof(float) * precision;
    const QudaMILCSiteArg_t structs = {kept_memory(sites, bytes + 40), .link_offset = 24, .size = bytes + 40};
    const char *array = milc_links(links, precision);
    for (size_t k = 0; k < sites; k++)
        memcpy((char *)structs.site + k * structs.size + structs.link_offset, array + k * bytes, bytes);
    return structs;
}

void assert_measures(reference_lattice lattice, int precision)
{
    const reference_gauge links = reference_gauge_create(lattice, SMOOTH_LINKS, 1);
    QudaMILCSiteArg_t sites[2] = {{.link = milc_links(links, precision)},
                                  in_site_structs(with_phases(links, 1), precision)};
    for (int has_phases = 0; has_phases < 2; has_phases++) {
        double plaquettes[3], loop[2];
        qudaPlaquettePhased(precision, plaquettes, &sites[has_phases], has_phases);
        assert_near(plaquettes[0], reference_plaquette(links), slack(precision));
        assert_near(plaquettes[1], spatial_plaquette(links), slack(precision));
        assert_near(plaquettes[1] + plaquettes[2], 2 * plaquettes[0], 1e-15);
        qudaPolyakovLoopPhased(precision, loop, 3, &sites[has_phases], has_phases);
        assert_near(loop[0] + I * loop[1], 3 * reference_polyakov(links), slack(precision));
    }
}
