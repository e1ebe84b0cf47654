// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <vector>

namespace gr::gpufft::bench {

/// FFTW's unscaled transform of each packed frame, in place. Thread-safe.
void reference_dft(std::vector<std::complex<double>>& frames,
                   const std::vector<std::size_t>& shape,
                   bool inverse);
void reference_dft(std::vector<std::complex<long double>>& frames,
                   const std::vector<std::size_t>& shape,
                   bool inverse);

/// The L2 norm of the error over that of what was expected, gathered piece by piece.
class relative_error
{
public:
    template <class Actual, class Expected>
    void add(const std::vector<Actual>& actual, const std::vector<Expected>& expected)
    {
        for (std::size_t i = 0; i < expected.size(); ++i) {
            const auto difference = static_cast<double>(actual[i] - expected[i]);
            d_error += difference * difference;
            d_norm += static_cast<double>(expected[i] * expected[i]);
        }
    }

    double value() const { return std::sqrt(d_error / d_norm); }

private:
    double d_error = 0, d_norm = 0;
};

} // namespace gr::gpufft::bench
