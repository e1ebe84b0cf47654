// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "platform.h"

namespace gr::gpufft::kernels {

template <int Value>
struct constant {
    static constexpr int value = Value;
};

/// A loop whose index is a constant expression. Where a plain index will do, a loop under
/// GPUFFT_UNROLL keeps arrays in registers just as well, and compiles much faster.
template <int Count, int First = 0, class Body>
GPUFFT_INLINE void unrolled(const Body& body)
{
    if constexpr (Count == 1) {
        body(constant<First>{});
    } else if constexpr (Count > 1) {
        unrolled<Count / 2, First>(body);
        unrolled<Count - Count / 2, First + Count / 2>(body);
    }
}

/// For indices, which are never negative: unsigned division by a constant is cheaper.
template <int Divisor>
GPUFFT_INLINE int quotient(int index)
{
    return static_cast<int>(static_cast<unsigned>(index) / Divisor);
}

template <int Divisor>
GPUFFT_INLINE int remainder_of(int index)
{
    return static_cast<int>(static_cast<unsigned>(index) % Divisor);
}

} // namespace gr::gpufft::kernels
