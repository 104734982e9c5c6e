/* Every site kernel. Back ends build their tables from these lists. */
#pragma once

#include "kernels/advance.h"
#include "kernels/bicgstab_update.h"
#include "kernels/combine.h"
#include "kernels/contract.h"
#include "kernels/heatbath.h"
#include "kernels/heavy_quark.h"
#include "kernels/invert_clover.h"
#include "kernels/make_clover.h"
#include "kernels/pack_faces.h"
#include "kernels/pack_links.h"
#include "kernels/plaquette.h"
#include "kernels/polyakov.h"
#include "kernels/products.h"
#include "kernels/random_spinor.h"
#include "kernels/set_links.h"
#include "kernels/site_term.h"
#include "kernels/wilson.h"

/* KERNEL(name, grouped): a grouped kernel gains from taking several columns in one call. */
#define KERNELS_OF_EVERY_STORAGE(KERNEL) \
    KERNEL(advance, 0)                   \
    KERNEL(bicgstab_update, 0)           \
    KERNEL(pack_faces, 1)                \
    KERNEL(products, 0)                  \
    KERNEL(site_term, 1)                 \
    KERNEL(wilson, 1)

/* These take the storage of each field from their form; STORAGE only sets the arithmetic. */
#define KERNELS_OF_DOUBLE_AND_SINGLE(KERNEL) KERNEL(combine, 1)

#define KERNELS_OF_DOUBLE(KERNEL) \
    KERNEL(contract, 0)           \
    KERNEL(heatbath, 0)           \
    KERNEL(heavy_quark, 0)        \
    KERNEL(invert_clover, 0)      \
    KERNEL(make_clover, 0)        \
    KERNEL(pack_links, 0)         \
    KERNEL(plaquette, 0)          \
    KERNEL(polyakov, 0)           \
    KERNEL(random_spinor, 0)      \
    KERNEL(set_links, 0)

#define ALL_KERNELS(KERNEL) \
    KERNELS_OF_EVERY_STORAGE(KERNEL) KERNELS_OF_DOUBLE_AND_SINGLE(KERNEL) KERNELS_OF_DOUBLE(KERNEL)

#define KERNEL_ENUMERATOR(name, grouped) KERNEL_##name,
typedef enum { ALL_KERNELS(KERNEL_ENUMERATOR) KERNEL_COUNT } kernel_id;
