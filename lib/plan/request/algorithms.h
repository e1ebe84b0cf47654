// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/types.h>

#include <cstddef>

namespace gr::gpufft::plan {

/// The largest prime whose butterfly suits every device and precision.
constexpr std::size_t max_prime_radix = 31;

constexpr std::size_t max_direct_length = 4096;

const char* name_of(algorithm method);

/// Throws std::invalid_argument, with what the algorithm can do, unless it can transform
/// an axis of this length. The answer is the same for every device.
void require_capable(algorithm method, std::size_t length);

} // namespace gr::gpufft::plan
