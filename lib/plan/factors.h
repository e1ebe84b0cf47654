// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

/// The number theory that planning needs.
namespace gr::gpufft::plan {

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor)
{
    return (value + divisor - 1) / divisor;
}

constexpr std::size_t round_up(std::size_t value, std::size_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

constexpr bool is_power_of_two(std::size_t n) { return n != 0 && (n & (n - 1)) == 0; }

/// Of the factors from index 'first' up to, but not including, 'last'.
std::size_t product(const std::vector<std::size_t>& factors,
                    std::size_t first = 0,
                    std::size_t last = SIZE_MAX);

/// With repeats, smallest first. None for 1.
std::vector<std::size_t> prime_factors(std::size_t n);

/// 1 for 1.
std::size_t largest_prime_factor(std::size_t n);

bool is_prime(std::size_t n);

/// In rising order, from 1 to n.
std::vector<std::size_t> divisors(std::size_t n);

/// The numbers from low to high with no prime factor above 13, in rising order.
std::vector<std::size_t> smooth_numbers(std::size_t low, std::size_t high);

/// The least number whose powers reach every non-zero residue of the prime.
std::size_t primitive_root(std::size_t prime);

} // namespace gr::gpufft::plan
