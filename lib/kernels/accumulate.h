// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The mean, max and min detectors, as both kernels of a spectrum apply them.

#include "arguments.h"
#include "formats.h"
#include "unroll.h"

namespace gr::gpufft::kernels {

GPUFFT_INLINE float infinity() { return coding::same_bits<float>(0x7f800000U); }

/// What a detector starts from. Powers are never negative.
template <int Row, class Real>
GPUFFT_INLINE Real empty_average()
{
    return Row == min_row ? static_cast<Real>(infinity()) : 0;
}

/// A NaN on either side wins.
template <int Row, class Real>
GPUFFT_INLINE Real accumulate(Real total, Real power)
{
    if constexpr (Row == mean_row) {
        return total + power;
    } else {
        const bool better = Row == max_row ? power > total : power < total;
        return better || power != power ? power : total; // NOLINT(misc-redundant-*)
    }
}

/// body(row) for each detector in the set.
template <int Detectors, class Body>
GPUFFT_INLINE void for_each_detector(const Body& body)
{
    unrolled<detector_rows>([&](auto row) {
        if constexpr ((Detectors >> decltype(row)::value & 1) != 0) {
            body(row);
        }
    });
}

} // namespace gr::gpufft::kernels
