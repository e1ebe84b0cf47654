// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace gr::gpufft::bench {

/// Element 'index' of one endless random sequence, so that any thread can make any part
/// of it. The mixing function is SplitMix64's (Steele, Lea and Flood, 2014).
inline std::uint64_t random_bits(std::uint64_t index)
{
    std::uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
}

/// Uniform between -1 and 1.
template <class Real>
Real noise(std::uint64_t index)
{
    const auto whole = static_cast<std::int64_t>(random_bits(index));
    return static_cast<Real>(static_cast<double>(whole) * 0x1p-63);
}

/// Samples 'first' onwards of the same sequence, taken in pairs.
template <class Real = double>
std::vector<std::complex<Real>> complex_noise(std::size_t count, std::uint64_t first = 0)
{
    std::vector<std::complex<Real>> values(count);
    for (std::size_t i = 0; i < count; ++i) {
        values[i] = { noise<Real>(2 * (first + i)), noise<Real>(2 * (first + i) + 1) };
    }
    return values;
}

} // namespace gr::gpufft::bench
