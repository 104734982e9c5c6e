#include "dirac/wilson.h"

#include "base/memory.h"
#include "dirac/wilson_system.h"
#include "field/padded.h"
#include "gauge/observables.h"

#include <stdlib.h>

static void release_derived(wilson_operator *self)
{
    link_copies_release(&self->links);
    field_release(&self->inverse);
    for (int storage = 0; storage < STORAGE_COUNT; storage++) field_release(&self->clover[storage]);
}

static void make_clover(wilson_operator *self, int storage)
{
    field links = field_pad(self->gauge->links, 1);
    field *clover = &self->clover[storage];
    *clover = field_create(self->gauge->links.domain,
                           (field_shape){storage, PARITY_BOTH, 1, CLOVER_REALS, true}, "the clover term");
    field padded = padded_like(*clover, links);
    const make_clover_arguments arguments = {{0},     padded.view,       links.view,
                                             storage, self->options.csw, 4 + self->options.mass};
    launch launch = launch_over(padded, KERNEL_make_clover, &arguments);
    launch.storage = STORAGE_DOUBLE;
    launch.sums = 1;
    launch.cost =
        (launch_cost){0, (double)(4 * site_bytes(links.shape) + site_bytes(clover->shape)), 72 * 198};
    device_launch(&launch);
    device_read_sums(field_device(links), &self->singular_sites, 1);
    field_unpad(*clover, padded);
    if (!comm_agree(field_device(links)->comm)) field_release(clover);
    field_release(&padded);
    field_release(&links);
}

static void make_inverse(wilson_operator *self)
{
    const field clover = self->clover[STORAGE_HALF];
    self->inverse = field_create(
        clover.domain, (field_shape){STORAGE_HALF, PARITY_BOTH, 1, INVERSE_REALS, true}, "the clover term");
    const invert_clover_arguments arguments = {
        {STORAGE_HALF}, self->inverse.view, clover.view, 4 + self->options.mass};
    launch launch = launch_over(self->inverse, KERNEL_invert_clover, &arguments);
    launch.storage = STORAGE_DOUBLE;
    launch.cost =
        (launch_cost){0, (double)(site_bytes(clover.shape) + site_bytes(self->inverse.shape)), 4000};
    device_launch(&launch);
    device_flush(field_device(clover));
    if (!comm_agree(field_device(clover)->comm)) field_release(&self->inverse);
}

/* One column waits for memory, so the fewest bytes are best. A batch on a GPU shares the bytes of links
 * and clover terms, but unpacks them again for every two or three columns, and waits for that. */
static bool saves_arithmetic(const wilson_operator *self, int columns)
{
    return columns > 1 && field_device(self->gauge->links)->is_gpu && !self->options.link_reals;
}

/* In single precision even a batch waits for the cache. */
static int fewest_link_reals(const wilson_operator *self, int storage, int columns)
{
    if (self->options.link_reals) return self->options.link_reals;
    return saves_arithmetic(self, columns) && storage != STORAGE_SINGLE ? 12 : 8;
}

/* Makes whatever is missing or stale. */
static wilson_stencil find_stencil(wilson_operator *self, int storage, int fewest_reals, bool with_clover)
{
    if (self->version != self->gauge->version) release_derived(self);
    self->version = self->gauge->version;
    wilson_stencil stencil = {.diagonal = 4 + self->options.mass, .phases = self->options.phases};
    if (!gauge_require_finite(self->gauge)) return stencil;
    if (fewest_reals) stencil.links = find_packed_links(&self->links, self->gauge, storage, fewest_reals);
    if (!with_clover || self->options.csw == 0) return stencil;
    if (!self->clover[storage].domain) make_clover(self, storage);
    stencil.clover = self->clover[storage];
    return stencil;
}

static bool require_regular(const wilson_operator *self)
{
    report *report = gauge_report(self->gauge);
    if (self->options.csw == 0 && self->options.mass == -4)
        return report_failure(report, TREFOIL_ERROR_NUMERIC, "the site term 4 + mass is singular");
    if (self->singular_sites == 0) return report_ok(report);
    return report_failure(report, TREFOIL_ERROR_NUMERIC,
                          "the site term 4 + mass + clover is singular at %.0f sites", self->singular_sites);
}

static void prepare_inverse(wilson_operator *self, wilson_stencil *stencil, int storage, int columns)
{
    if (!require_regular(self) || !stencil->clover.domain || storage != STORAGE_HALF ||
        !saves_arithmetic(self, columns))
        return;
    if (!self->inverse.domain) make_inverse(self);
    stencil->inverse = self->inverse;
}

static bool check_parities(report *report, trefoil_part part, int out, int in)
{
    const char *wanted = NULL;
    if (part == TREFOIL_PART_FULL && (out != PARITY_BOTH || in != PARITY_BOTH)) wanted = "both parities";
    if (part == TREFOIL_PART_HOP && out != (in == PARITY_BOTH ? in : !in))
        wanted = "opposite parities, or both";
    if (part >= TREFOIL_PART_SITE && out != in) wanted = "the same parity";
    if (part >= TREFOIL_PART_EVEN_ODD && (out != in || in == PARITY_BOTH)) wanted = "the same single parity";
    return !wanted || report_failure(report, TREFOIL_ERROR_ARGUMENT,
                                     "this part of the operator needs two spinors of %s", wanted);
}

static void apply_even_odd(const wilson_stencil *stencil, trefoil_part part, field out, field in,
                           const application *how)
{
    field between = field_create(
        in.domain, spinor_shape(in.shape.storage, !in.shape.parity, in.shape.columns), "a spinor");
    wilson_apply(stencil,
                 part == TREFOIL_PART_EVEN_ODD ? TREFOIL_EVEN_ODD_ASYMMETRIC : TREFOIL_EVEN_ODD_SYMMETRIC,
                 out, in, between, how);
    field_release(&between);
}

static void apply(linop *op, trefoil_part part, bool adjoint, field out, field in)
{
    wilson_operator *self = (wilson_operator *)op;
    if (!check_parities(field_report(out), part, out.shape.parity, in.shape.parity)) return;
    const int storage = in.shape.storage;
    const bool is_local = part == TREFOIL_PART_SITE || part == TREFOIL_PART_SITE_INVERSE;
    wilson_stencil stencil =
        find_stencil(self, storage, is_local ? 0 : fewest_link_reals(self, storage, in.shape.columns),
                     part != TREFOIL_PART_HOP);
    const application how = {.adjoint = adjoint};
    if (part >= TREFOIL_PART_SITE_INVERSE) prepare_inverse(self, &stencil, storage, in.shape.columns);
    if (is_local)
        wilson_site_term(&stencil, part == TREFOIL_PART_SITE_INVERSE, out, in, ALL_COLUMNS);
    else if (part == TREFOIL_PART_HOP)
        wilson_hop(&stencil, &(wilson_pass){WILSON_HOP, 1, .out = out, .in = in}, &how);
    else if (part == TREFOIL_PART_FULL)
        wilson_apply(&stencil, TREFOIL_EVEN_ODD_NONE, out, in, (field){0}, &how);
    else
        apply_even_odd(&stencil, part, out, in, &how);
}

/* True residuals never use 8-real links. */
static linear_system *open_system(linop *op, const system_request *request)
{
    wilson_operator *self = (wilson_operator *)op;
    const wilson_stencil exact =
        find_stencil(self, STORAGE_DOUBLE, self->options.link_reals == LINK_REALS ? LINK_REALS : 12, true);
    wilson_stencil inner = find_stencil(
        self, request->storage, fewest_link_reals(self, request->storage, request->whole_columns), true);
    if (request->even_odd != TREFOIL_EVEN_ODD_NONE)
        prepare_inverse(self, &inner, request->storage, request->whole_columns);
    return wilson_system_open(&exact, &inner, request);
}

static void destroy(linop *op)
{
    release_derived((wilson_operator *)op);
    free(op);
}

wilson_operator *wilson_create(gauge *gauge, const trefoil_operator_options *options)
{
    gauge_require_finite(gauge);
    wilson_operator *self = host_allocate(gauge_report(gauge), 1, sizeof *self, "an operator");
    if (self)
        *self = (wilson_operator){
            .op = {STORAGE_HALF, apply, open_system, destroy}, .gauge = gauge, .options = *options};
    return self;
}

int wilson_link_reals(wilson_operator *self, int storage, int columns)
{
    return find_stencil(self, storage, fewest_link_reals(self, storage, columns), false).links.reals;
}
