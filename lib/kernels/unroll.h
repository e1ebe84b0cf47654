// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "platform.h"

/// Loops whose index is a constant expression, so that arrays stay in registers.
namespace gr::gpufft::kernels {

template <int Value>
struct constant {
    static constexpr int value = Value;
};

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

} // namespace gr::gpufft::kernels
