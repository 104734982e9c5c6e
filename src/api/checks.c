#include "api/handles.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool require(trefoil_context *context, bool condition, const char *format, ...)
{
    if (condition) return report_ok(&context->report);
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return report_failure(&context->report, TREFOIL_ERROR_ARGUMENT, "%s", message);
}

bool require_range(trefoil_context *context, long long value, long long least, long long most,
                   const char *name)
{
    return require(context, least <= value && value <= most, "%s is %lld; it must be from %lld to %lld", name,
                   value, least, most);
}

bool take_options(trefoil_context *context, void *options, size_t size, const void *given)
{
    if (!given) return true;
    const size_t given_size = *(const size_t *)given;
    if (!require(context, given_size >= sizeof given_size,
                 "the options have no size; start them from their TREFOIL_*_DEFAULTS") ||
        !require(context, given_size <= size,
                 "the options have size %zu, and so are for a later version than %s", given_size,
                 TREFOIL_VERSION))
        return false;
    memcpy(options, given, given_size);
    return true;
}

bool take_layout(trefoil_context *context, trefoil_layout *layout, const trefoil_layout *given)
{
    *layout = (trefoil_layout)TREFOIL_LAYOUT_DEFAULTS;
    return take_options(context, layout, sizeof *layout, given) &&
           require(context,
                   layout->precision == TREFOIL_PRECISION_DOUBLE ||
                       layout->precision == TREFOIL_PRECISION_SINGLE,
                   "the layout's precision must be double or single") &&
           require_range(context, layout->sites, 0, TREFOIL_SITES_EVEN_ODD, "the layout's order of sites") &&
           require_range(context, layout->indices, 0, TREFOIL_COLOUR_SPIN, "the layout's order of indices");
}

static bool require_on(trefoil_context *context, const domain *domain, const trefoil_spinor *spinor,
                       const char *name)
{
    return require_given(context, spinor, name) &&
           require(context, spinor->context == context, "%s belongs to another context", name) &&
           require(context, !domain || spinor->field.domain == domain, "%s is on a lattice of other extents",
                   name);
}

bool require_alike(const trefoil_spinor *first, const trefoil_spinor *other, const char *name, int conditions)
{
    trefoil_context *context = first->context;
    if (!require_on(context, first->field.domain, other, name)) return false;
    const field_shape a = first->field.shape, b = other->field.shape;
    return require(context, !(conditions & SAME_PARITY) || a.parity == b.parity, "%s has another parity",
                   name) &&
           require(context, !(conditions & SAME_COLUMNS) || a.columns == b.columns,
                   "%s has %d columns, not %d", name, b.columns, a.columns) &&
           require(context, !(conditions & SAME_PRECISION) || a.storage == b.storage,
                   "%s has another precision", name) &&
           require(context, !(conditions & NO_OVERLAP) || !fields_overlap(first->field, other->field),
                   "%s shares memory with the result", name);
}

bool require_operand(const trefoil_operator *dirac, const trefoil_spinor *spinor, const char *name)
{
    return require_on(dirac->context, dirac->gauge ? dirac->gauge->gauge->links.domain : NULL, spinor, name);
}

bool require_whole(const trefoil_operator *dirac, const trefoil_spinor *spinor, const char *name)
{
    return require_operand(dirac, spinor, name) &&
           require(dirac->context, spinor->field.shape.storage == STORAGE_DOUBLE,
                   "%s must be in double precision", name) &&
           require(dirac->context, spinor->field.shape.parity == PARITY_BOTH, "%s must have both parities",
                   name);
}
