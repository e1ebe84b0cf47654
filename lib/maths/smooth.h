// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <cstddef>

namespace gr::gpufft::maths {

/// 1 for 1.
inline std::size_t largest_prime_factor(std::size_t n)
{
    for (std::size_t factor = 2; factor * factor <= n; ++factor) {
        while (n % factor == 0 && n > factor) {
            n /= factor;
        }
    }
    return n;
}

/// The least number from n upwards that has no prime factor above 5.
inline std::size_t next_smooth(std::size_t n)
{
    std::size_t best = 2 * n + 1;
    for (std::size_t fives = 1; fives < best; fives *= 5) {
        for (std::size_t odd = fives; odd < best; odd *= 3) {
            std::size_t candidate = odd;
            while (candidate < n) {
                candidate *= 2;
            }
            best = std::min(best, candidate);
        }
    }
    return best;
}

} // namespace gr::gpufft::maths
