// SPDX-License-Identifier: GPL-3.0-or-later
#include "maths/chirp_z.h"

#include "maths/roots.h"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace gr::gpufft::maths {

namespace {

/// A phase in units of 2^-128 cycles: overflow is reduction modulo one cycle.
using phase = __uint128_t;

constexpr int limb_bits = 64;

/// cycles / divisor, by long division, so that it stays right when multiplied by n^2.
phase phase_of(double cycles, std::uint64_t divisor)
{
    double rest = std::fmod(std::abs(cycles), static_cast<double>(divisor));
    phase remainder = 0;
    phase quotient = 0;
    for (int limb = 0; limb < 3; ++limb) {
        const double digit = std::floor(rest);
        rest = std::ldexp(rest - digit, limb_bits);
        remainder = (remainder << limb_bits) | static_cast<std::uint64_t>(digit);
        quotient = (quotient << limb_bits) | (remainder / divisor);
        remainder %= divisor;
    }
    return cycles < 0 ? -quotient : quotient;
}

/// exp(-2 pi i angle)
std::complex<double> rotation(phase angle)
{
    return root_of_unity(static_cast<std::uint64_t>(angle >> (limb_bits + 1)),
                         std::uint64_t{ 1 } << (limb_bits - 1));
}

/// The conjugate chirp at lags from 1 - size to points - 1, wrapped around.
std::vector<std::complex<double>>
filter_of(const std::vector<std::complex<double>>& chirp,
          std::size_t size,
          std::size_t points,
          std::size_t padded)
{
    std::vector<std::complex<double>> filter(std::max(padded, points));
    for (std::size_t lag = 0; lag < points; ++lag) {
        filter[lag] = std::conj(chirp[lag]);
    }
    for (std::size_t lag = 1; lag < size; ++lag) {
        filter[padded - lag] = std::conj(chirp[lag]);
    }
    return filter;
}

} // namespace

chirp_z dft_chirps(std::size_t size, std::size_t padded)
{
    chirp_z tables;
    tables.before.resize(size);
    // (size - n)^2 = n^2 + size^2 modulo 2 * size, so half of the table gives the rest.
    const double mirror_sign = size % 2 == 0 ? 1 : -1;
    for (std::uint64_t n = 0; 2 * n <= size; ++n) {
        tables.before[n] = root_of_unity(n * n, 2 * size);
        if (n > 0) {
            tables.before[size - n] = mirror_sign * tables.before[n];
        }
    }
    tables.filter = filter_of(tables.before, size, size, padded);
    return tables;
}

chirp_z zoom_chirps(
    std::size_t size, double first, double last, std::size_t points, std::size_t padded)
{
    const phase start = phase_of(first, 1);
    const phase half_step = phase_of(last, 2 * points) - phase_of(first, 2 * points);

    chirp_z tables;
    tables.before.resize(size);
    for (std::uint64_t n = 0; n < size; ++n) {
        tables.before[n] = rotation((start + half_step * n) * n);
    }
    tables.after.resize(std::max(size, points));
    for (std::uint64_t k = 0; k < tables.after.size(); ++k) {
        tables.after[k] = rotation(half_step * k * k);
    }
    tables.filter = filter_of(tables.after, size, points, padded);
    tables.after.resize(points);
    tables.after.shrink_to_fit();
    return tables;
}

} // namespace gr::gpufft::maths
