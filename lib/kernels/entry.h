// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Ends every compiled program: see device::kernel_spec.

#include "platform.h"

extern "C" __global__ void __launch_bounds__(gr::gpufft::kernels::entry_threads,
                                             gr::gpufft::kernels::entry_blocks)
    gpufft_entry(const gr::gpufft::kernels::entry_kernel::arguments arguments)
{
    gr::gpufft::kernels::entry_kernel::run(arguments);
}
