// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>
#include <cstdint>

namespace gr::gpufft::maths {

/// exp(-2 pi i k / n), right to double's last bit or so, and exact on the axes.
std::complex<double> root_of_unity(std::uint64_t k, std::uint64_t n);

} // namespace gr::gpufft::maths
