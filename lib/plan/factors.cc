// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/factors.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

std::size_t power_modulo(std::size_t base, std::size_t exponent, std::size_t modulus)
{
    std::size_t result = 1;
    for (; exponent != 0; exponent /= 2, base = base * base % modulus) {
        if (exponent % 2 != 0) {
            result = result * base % modulus;
        }
    }
    return result;
}

} // namespace

std::size_t
product(const std::vector<std::size_t>& factors, std::size_t first, std::size_t last)
{
    std::size_t result = 1;
    for (std::size_t i = first; i < std::min(last, factors.size()); ++i) {
        result *= factors[i];
    }
    return result;
}

std::vector<std::size_t> prime_factors(std::size_t n)
{
    std::vector<std::size_t> factors;
    for (std::size_t p = 2; p * p <= n; ++p) {
        for (; n % p == 0; n /= p) {
            factors.push_back(p);
        }
    }
    if (n > 1) {
        factors.push_back(n);
    }
    return factors;
}

std::size_t largest_prime_factor(std::size_t n)
{
    return n > 1 ? prime_factors(n).back() : 1;
}

bool is_prime(std::size_t n) { return prime_factors(n).size() == 1; }

std::vector<std::size_t> divisors(std::size_t n)
{
    std::vector<std::size_t> found;
    for (std::size_t d = 1; d * d <= n; ++d) {
        if (n % d == 0) {
            found.push_back(d);
            if (d * d != n) {
                found.push_back(n / d);
            }
        }
    }
    std::sort(found.begin(), found.end());
    return found;
}

std::vector<std::size_t> smooth_numbers(std::size_t low, std::size_t high)
{
    std::vector<std::size_t> found{ 1 };
    for (const std::size_t prime : { 13, 11, 7, 5, 3, 2 }) {
        for (std::size_t i = 0; i < found.size(); ++i) {
            if (found[i] * prime <= high) {
                found.push_back(found[i] * prime);
            }
        }
    }
    found.erase(std::remove_if(
                    found.begin(), found.end(), [&](std::size_t n) { return n < low; }),
                found.end());
    std::sort(found.begin(), found.end());
    return found;
}

std::size_t primitive_root(std::size_t prime)
{
    const auto factors = prime_factors(prime - 1);
    for (std::size_t root = 1;; ++root) {
        if (std::none_of(factors.begin(), factors.end(), [&](std::size_t factor) {
                return power_modulo(root, (prime - 1) / factor, prime) == 1;
            })) {
            return root;
        }
    }
}

} // namespace gr::gpufft::plan
