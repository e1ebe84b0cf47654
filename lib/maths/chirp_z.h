// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>
#include <cstddef>
#include <vector>

namespace gr::gpufft::maths {

/// A forward transform as a circular convolution of some padded length:
/// X[k] = after[k] * convolve(x * before, filter)[k].
struct chirp_z {
    std::vector<std::complex<double>> before; ///< One per sample.
    std::vector<std::complex<double>> filter; ///< In time, of the padded length.
    std::vector<std::complex<double>> after;  ///< One per bin; empty if it is 'before'.
};

/// The DFT. The filter is even, so a padded length of 2 * size - 2 is enough.
chirp_z dft_chirps(std::size_t size, std::size_t padded);

/// Bins at first + k * (last - first) / points. Needs padded >= size + points - 1.
chirp_z zoom_chirps(
    std::size_t size, double first, double last, std::size_t points, std::size_t padded);

} // namespace gr::gpufft::maths
