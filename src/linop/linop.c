#include "linop/linop.h"

void take_products(field out, field in, const application *how)
{
    if (!how->sums) return;
    const products_arguments arguments = {{how->sums}, out.view, in.view, how->with.view};
    launch launch = launch_over(out, KERNEL_products, &arguments);
    launch.mask = how->mask;
    launch.sums = how->sums;
    launch.step = how->step;
    launch.cost = (launch_cost){0, (double)site_bytes(out.shape) * (how->sums > SUM_WITH_OUT ? 3 : 2),
                                2.0 * SPINOR_REALS * how->sums};
    device_launch(&launch);
}
