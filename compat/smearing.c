/* MILC's weights allow for the phases in its links, so the links are smeared as they come. */
#include "arrays.h"

static trefoil_gauge *make_if_wanted(bool is_wanted) { return is_wanted ? make_gauge(NULL) : NULL; }

static void export_if_wanted(const trefoil_gauge *gauge, void *links)
{
    if (links) check(trefoil_gauge_export(gauge, links, &session.layout));
}

static void fatten(const double weights[6], const void *links, trefoil_gauge *fat, trefoil_gauge *three)
{
    require_given(weights, "weights");
    require_given(links, "links");
    trefoil_fatten_options options = TREFOIL_FATTEN_DEFAULTS;
    options.one_link = weights[0];
    options.three_links = weights[1];
    options.three_staple = weights[2];
    options.five_staple = weights[3];
    options.seven_staple = weights[4];
    options.lepage = weights[5];
    trefoil_gauge *gauge = make_gauge(links);
    check(trefoil_gauge_fatten(gauge, &options, fat, three));
    trefoil_gauge_destroy(gauge);
}

void qudaLoadKSLink(int precision, QudaFatLinkArgs_t arguments, const double weights[6], void *links,
                    void *fat_links, void *long_links)
{
    (void)arguments;
    begin_call(__func__, precision);
    trefoil_gauge *fat = make_if_wanted(fat_links), *three = make_if_wanted(long_links);
    fatten(weights, links, fat, three);
    export_if_wanted(fat, fat_links);
    export_if_wanted(three, long_links);
    trefoil_gauge_destroy(three);
    trefoil_gauge_destroy(fat);
}

void qudaLoadUnitarizedLink(int precision, QudaFatLinkArgs_t arguments, const double weights[6], void *links,
                            void *fat_links, void *unitary_links)
{
    (void)arguments;
    begin_call(__func__, precision);
    trefoil_gauge *fat = make_gauge(NULL);
    fatten(weights, links, fat, NULL);
    export_if_wanted(fat, fat_links);
    if (unitary_links) check(trefoil_gauge_unitarize(fat));
    export_if_wanted(fat, unitary_links);
    trefoil_gauge_destroy(fat);
}
