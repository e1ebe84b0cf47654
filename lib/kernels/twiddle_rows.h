// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Plain C++, as the planner includes it too.

namespace gr::gpufft::kernels {

/// A butterfly's twiddles are w^r for r below its radix. With s = twiddle_step(radix),
/// tables hold w^1 to w^(s-1) and then w^s, w^2s...; each other power is one product.
/// That costs less than a load, and far less accuracy than a recurrence.
constexpr int twiddle_step(int radix)
{
    int step = 1;
    while (step * step < radix) {
        ++step;
    }
    return radix <= 5 ? radix : step;
}

constexpr int twiddle_rows(int radix)
{
    return twiddle_step(radix) - 1 + (radix - 1) / twiddle_step(radix);
}

} // namespace gr::gpufft::kernels
