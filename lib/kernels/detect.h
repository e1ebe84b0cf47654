// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The real numbers that a bin can be reduced to.

#include "complex.h"

namespace gr::gpufft::kernels {

/// Of a power, which is floored at the smallest normal number. NaN passes.
GPUFFT_INLINE float decibels(float power)
{
    return 10 * log10f(power < 0x1p-126F ? 0x1p-126F : power);
}

GPUFFT_INLINE double decibels(double power)
{
    return 10 * log10(power < 0x1p-1022 ? 0x1p-1022 : power);
}

/// For a bin whose real part is a power already.
struct level_detector {
    template <class Real>
    static GPUFFT_INLINE Real of(complex<Real> bin)
    {
        return decibels(bin.re);
    }
};

struct imag_detector {
    template <class Real>
    static GPUFFT_INLINE Real of(complex<Real> bin)
    {
        return bin.im;
    }
};

struct phase_detector {
    static GPUFFT_INLINE float of(complex<float> bin) { return atan2f(bin.im, bin.re); }
    static GPUFFT_INLINE double of(complex<double> bin) { return atan2(bin.im, bin.re); }
};

struct power_detector {
    template <class Real>
    static GPUFFT_INLINE Real of(complex<Real> bin)
    {
        return power(bin);
    }
};

/// Right even where the power is beyond the number type's range.
struct magnitude_detector {
    static GPUFFT_INLINE float of(complex<float> bin) { return hypotf(bin.re, bin.im); }
    static GPUFFT_INLINE double of(complex<double> bin) { return hypot(bin.re, bin.im); }
};

/// Floored at the smallest normal power, whose roots these are. NaN passes.
struct db_detector {
    static GPUFFT_INLINE float of(complex<float> bin)
    {
        const float magnitude = magnitude_detector::of(bin);
        return 20 * log10f(magnitude < 0x1p-63F ? 0x1p-63F : magnitude);
    }

    static GPUFFT_INLINE double of(complex<double> bin)
    {
        const double magnitude = magnitude_detector::of(bin);
        return 20 * log10(magnitude < 0x1p-511 ? 0x1p-511 : magnitude);
    }
};

} // namespace gr::gpufft::kernels
