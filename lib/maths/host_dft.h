// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>
#include <vector>

namespace gr::gpufft::maths {

/// The forward DFT, in place and unscaled, for tables made at set-up. Thread-safe.
/// With 'for_f64' it works in long double, at lengths where that takes under a second.
void host_dft(std::vector<std::complex<double>>& values, bool for_f64);

} // namespace gr::gpufft::maths
