// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/options.h>

#include <cstddef>
#include <vector>

namespace gr::gpufft::arguments {

/// Refuses any length but 'size' and 0.
void check_window_length(std::size_t length, std::size_t size);

/// 'size' values, or none where the window would change nothing.
std::vector<double> window_values(const window& given, std::size_t size);

/// A multiple of 'size' values, and never none.
std::vector<double> folded_window_values(const window& given, std::size_t size);

/// The sum of the squares.
double energy(const std::vector<double>& taper);

/// The window that also divides the power by 'divisor'.
std::vector<double> normalised(const std::vector<double>& taper, double divisor);

} // namespace gr::gpufft::arguments
