#include "dirac/wilson_stencil.h"

#include "field/halo.h"

#include <math.h>
#include <string.h>

enum { HOP_FLOPS = 1320, CLOVER_FLOPS = 552 };

static number make_number(double value) { return (number){value, (float)value}; }

/* Whole phases give exactly 1 or -1. */
static void set_factor(number factor[2], double phase)
{
    factor[0] = make_number(cos(M_PI * phase));
    factor[1] = make_number(phase == round(phase) ? 0 : sin(M_PI * phase));
}

/* A split boundary has a factor of 0, and its halos have the phase on the ranks at the lattice's ends. */
static void set_boundaries(hop_form *form, hop_fields *fields, const lattice *lattice, const double phases[4])
{
    form->split = form->has_factor = lattice->split;
    for (int mu = 0; mu < 4; mu++) {
        const double phase = remainder(phases[mu], 2);
        form->twisted |= (phase != round(phase)) << mu;
        if (lattice->split >> mu & 1) {
            for (int backward = 0; backward < 2; backward++)
                set_factor(fields->halo_factor[2 * mu + backward],
                           is_at_boundary(lattice, mu, backward) * (backward ? -phase : phase));
            continue;
        }
        form->has_factor |= (phase != 0) << mu;

        set_factor(fields->boundary[mu], phase);
    }
}

typedef struct {
    int kind;
    view view;
    launch_cost cost;
} site_operand;

static site_operand site_operand_of(const wilson_stencil *stencil, bool inverse)
{
    if (!stencil->clover.domain) return (site_operand){CLOVER_NONE, {0}, {0, 0, SPINOR_REALS}};
    const bool stored = inverse && stencil->inverse.domain;
    const field field = stored ? stencil->inverse : stencil->clover;
    return (site_operand){stored ? CLOVER_INVERSE : CLOVER_TERM,
                          field.view,
                          {(double)site_bytes(field.shape), 0, CLOVER_FLOPS}};
}

static site_operand pass_operand(const wilson_stencil *stencil, const wilson_pass *pass)
{
    return pass->mode == WILSON_HOP ? (site_operand){.kind = CLOVER_NONE}
                                    : site_operand_of(stencil, pass->mode < WILSON_ADD_SITE_TERM);
}

static launch_cost pass_cost(const wilson_stencil *stencil, const wilson_pass *pass, const application *how)
{
    launch_cost cost = pass_operand(stencil, pass).cost;
    const double spinor_bytes = (double)site_bytes(pass->out.shape);
    const bool reads_own = pass->own.domain && pass->own.view.data != pass->in.view.data;
    cost.shared_bytes += (double)stencil->links.bytes * (pass->out.shape.parity == PARITY_BOTH ? 4 : 8);
    cost.column_bytes += spinor_bytes * (2 + reads_own + (pass->source.domain != NULL));
    if (how->sums > SUM_WITH_OUT)
        *(how->with.view.column_bytes ? &cost.column_bytes : &cost.shared_bytes) += spinor_bytes;
    cost.column_flops += HOP_FLOPS + 2.0 * SPINOR_REALS * (how->sums + reads_own);
    return cost;
}

static void launch_with_halos(const launch *boundary, wilson_arguments *arguments, const wilson_pass *pass)
{
    const int parity = pass->out.shape.parity;
    const field in = field_parity(pass->in, parity == PARITY_BOTH ? parity : !parity);
    halo halo;
    halo_prepare(&halo, in);
    pack_faces_arguments faces = {.form = {arguments->form.hop.link_reals, arguments->form.hop.adjoint},
                                  .in = in.view,
                                  .links = arguments->hop.links};
    memcpy(faces.faces, halo.send, sizeof halo.send);
    memcpy(arguments->hop.halos, halo.receive, sizeof halo.receive);
    launch pack = launch_over(in, KERNEL_pack_faces, &faces);
    pack.mask = boundary->mask;

    wilson_arguments without_halos;
    const launch interior = launch_with_arguments(boundary, (char *)&without_halos);
    without_halos.form.hop.split = 0;
    halo_run(&halo, pack, interior, *boundary);
}

void wilson_hop(const wilson_stencil *stencil, const wilson_pass *pass, const application *how)
{
    const site_operand operand = pass_operand(stencil, pass);
    wilson_arguments arguments = {.form = {{.link_reals = stencil->links.reals, .adjoint = how->adjoint},
                                           pass->mode,
                                           operand.kind,
                                           how->sums},
                                  .hop = {.in = pass->in.view, .links = stencil->links.view},
                                  .out = pass->out.view,
                                  .own = pass->own.view,
                                  .source = pass->source.view,
                                  .with = how->with.view,
                                  .clover = operand.view,
                                  .factor = make_number(pass->factor),
                                  .diagonal = make_number(stencil->diagonal)};
    set_boundaries(&arguments.form.hop, &arguments.hop, &pass->out.domain->lattice, stencil->phases);
    launch launch = launch_over(pass->out, KERNEL_wilson, &arguments);
    tune_launch(&launch, &arguments.out, pass->out);
    launch.mask = how->mask;
    launch.sums = how->sums;
    launch.step = how->step;
    launch.cost = pass_cost(stencil, pass, how);
    if (arguments.form.hop.split)
        launch_with_halos(&launch, &arguments, pass);
    else
        device_launch(&launch);
}

void wilson_site_term(const wilson_stencil *stencil, bool inverse, field out, field in, column_mask mask)
{
    const site_operand operand = site_operand_of(stencil, inverse);
    const site_term_arguments arguments = {
        {operand.kind, inverse}, out.view, in.view, operand.view, make_number(stencil->diagonal)};
    launch launch = launch_over(out, KERNEL_site_term, &arguments);
    launch.mask = mask;
    launch.cost = operand.cost;
    launch.cost.column_bytes = 2.0 * (double)site_bytes(out.shape);
    device_launch(&launch);
}

/* 1 - H† A^-1 H† A^-1 / 4, whose first division cannot be fused with a hop. */
static void apply_symmetric_adjoint(const wilson_stencil *stencil, field out, field in, field between,
                                    const application *how)
{
    const application plain = {.adjoint = true, .mask = how->mask};
    wilson_site_term(stencil, true, out, in, how->mask);
    wilson_hop(stencil, &(wilson_pass){WILSON_DIVIDE, 1, .out = between, .in = out}, &plain);
    const wilson_stencil identity = {.links = stencil->links, .diagonal = 1, .phases = stencil->phases};
    wilson_hop(&identity, &(wilson_pass){WILSON_ADD_SITE_TERM, -0.25, .out = out, .in = between, .own = in},
               how);
}

void wilson_apply(const wilson_stencil *stencil, trefoil_even_odd form, field out, field in, field between,
                  const application *how)
{
    if (form == TREFOIL_EVEN_ODD_NONE) {
        wilson_hop(stencil, &(wilson_pass){WILSON_ADD_SITE_TERM, -0.5, .out = out, .in = in, .own = in}, how);
    } else if (form == TREFOIL_EVEN_ODD_SYMMETRIC && how->adjoint) {
        apply_symmetric_adjoint(stencil, out, in, between, how);
    } else {
        const int mode = form == TREFOIL_EVEN_ODD_SYMMETRIC ? WILSON_DIVIDE_ADD : WILSON_ADD_SITE_TERM;
        wilson_hop(stencil, &(wilson_pass){WILSON_DIVIDE, 1, .out = between, .in = in},
                   &(application){.adjoint = how->adjoint, .mask = how->mask});
        wilson_hop(stencil, &(wilson_pass){mode, -0.25, .out = out, .in = between, .own = in}, how);
    }
}
