// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What kernels::reduce can gather. Each starts as zeros, and has add() for a sample of
// each input with its index in the frame, and for another of its kind.

#include "platform.h"

namespace gr::gpufft::kernels {

/// A length, as root / scale, where that quotient itself may be out of range.
struct scaled_length {
    double root, scale;
};

/// In double, no product of narrower numbers is rounded, overflows or underflows.
struct plain_sum {
    double sum;

    GPUFFT_INLINE void add(double x, double y, int /*index*/) { sum = fused(x, y, sum); }
    GPUFFT_INLINE void add(plain_sum other) { sum += other.sum; }
    GPUFFT_INLINE scaled_length length() const { return { sqrt(sum), 1 }; }
};

/// Squares of doubles, kept in three ranges so that none overflows or underflows
/// (J. L. Blue, ACM TOMS 4, 1978).
struct ranged_sum {
    static constexpr double up = 0x1p600, down = 0x1p-600;
    double small, medium, large;

    GPUFFT_INLINE void add(double x, double /* the same */, int /*index*/)
    {
        if (fabs(x) > 0x1p450) {
            large = fused(x * down, x * down, large);
        } else if (fabs(x) < 0x1p-450) {
            small = fused(x * up, x * up, small);
        } else {
            medium = fused(x, x, medium);
        }
    }

    GPUFFT_INLINE void add(ranged_sum other)
    {
        small += other.small;
        medium += other.medium;
        large += other.large;
    }

    GPUFFT_INLINE scaled_length length() const
    {
        if (large != 0) {
            return { sqrt(large + medium * down * down), down };
        }
        if (medium != 0) {
            return { sqrt(medium + small * down * down), 1 };
        }
        return { sqrt(small), up };
    }
};

struct value_sum {
    double sum;

    GPUFFT_INLINE void add(double x, double /* the same */, int /*index*/) { sum += x; }
    GPUFFT_INLINE void add(value_sum other) { sum += other.sum; }
};

/// The first of the largest values, or of the smallest. As in NumPy, a NaN beats all.
template <bool Largest>
struct first_extreme {
    double value;
    int after; ///< Its index plus one; 0 while there is none.

    GPUFFT_INLINE void add(double x, double /* the same */, int index)
    {
        add({ x, index + 1 });
    }

    GPUFFT_INLINE void add(first_extreme other)
    {
        const bool wins = other.beats(*this) || (!beats(other) && other.after < after);
        if (other.after != 0 && (after == 0 || wins)) {
            *this = other;
        }
    }

    GPUFFT_INLINE bool beats(first_extreme other) const
    {
        // NOLINTNEXTLINE(misc-redundant-expression)
        return other.value == other.value &&
               !(Largest ? value <= other.value : value >= other.value);
    }
};

} // namespace gr::gpufft::kernels
