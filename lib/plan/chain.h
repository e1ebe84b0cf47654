// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/program.h"
#include "plan/route.h"

#include <functional>

namespace gr::gpufft::plan {

/// Puts more lines in each of a route's blocks, up to this many threads.
route widened(route way, int threads);

/// The program that build(0) gives, or build(threads) as one kernels::chain_kernel, where
/// its intermediates fit the cache and its passes can have equal blocks.
program chained_if_possible(const std::function<program(int threads)>& build,
                            const device::limits& limits);

} // namespace gr::gpufft::plan
