/* DDalphaAMG's format: openQCD's header, but with extents and links in the order t, z, y, x. */
#include "io/format.h"

static link_place place(const int dims[4], const int x[4], int mu)
{
    (void)dims;
    return (link_place){{x[0], x[1], x[2], x[3]}, 3 - mu};
}

static const link_order order = {.axes = {{0, 1, 2, 3}}, .place = place};

static bool describe(const file_reader *reader, file_description *description)
{
    if (!openqcd_format.describe(reader, description)) return false;
    const int extent_in_z = description->dims[0];
    description->dims[0] = description->dims[2];
    description->dims[2] = extent_in_z;
    description->format = TREFOIL_FORMAT_DDALPHAAMG;
    description->order = &order;
    return true;
}

const file_format ddalphaamg_format = {.name = "DDalphaAMG", .describe = describe};
