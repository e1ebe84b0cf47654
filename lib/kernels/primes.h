// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Plain C++, as the planner includes it too.

namespace gr::gpufft::kernels {

constexpr int smallest_prime_factor(int n)
{
    int prime = 2;
    while (n % prime != 0) {
        ++prime;
    }
    return prime;
}

/// Whether a first pass must load a butterfly's inputs in parts, and so wait for memory
/// more than once. Measured: a large prime's would spill if all were loaded at once.
constexpr bool loads_in_parts(int radix)
{
    return radix > 23 && smallest_prime_factor(radix) == radix;
}

} // namespace gr::gpufft::kernels
