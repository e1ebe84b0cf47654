// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Ends every compiled program: see device::kernel_spec.

#include "platform.h"

namespace gr::gpufft::kernels {
#ifdef __HIP__
// AMD counts the waves of 64 threads on each of a processor's four SIMD units.
constexpr int entry_occupancy = (entry_threads * entry_blocks + 255) / 256;
#else
constexpr int entry_occupancy = entry_blocks;
#endif
} // namespace gr::gpufft::kernels

extern "C" __global__ void __launch_bounds__(gr::gpufft::kernels::entry_threads,
                                             gr::gpufft::kernels::entry_occupancy)
    gpufft_entry(const gr::gpufft::kernels::entry_kernel::arguments arguments)
{
    gr::gpufft::kernels::entry_kernel::run(arguments);
}
