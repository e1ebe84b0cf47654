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

#if defined(GPUFFT_CLUSTER_BLOCKS) && defined(__CUDACC_RTC__)
#define GPUFFT_CLUSTER __cluster_dims__(GPUFFT_CLUSTER_BLOCKS, 1, 1)
#else
#define GPUFFT_CLUSTER
#endif

extern "C" __global__ void GPUFFT_CLUSTER __launch_bounds__(
    gr::gpufft::kernels::entry_threads, gr::gpufft::kernels::entry_occupancy)
    gpufft_entry(const gr::gpufft::kernels::entry_kernel::arguments arguments)
{
    gr::gpufft::kernels::entry_kernel::run(arguments);
}
