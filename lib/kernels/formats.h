// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "complex.h"

/// Samples as they are stored, and their conversion to and from numbers.
namespace gr::gpufft::kernels {

/// Codings: how one real number is stored.
namespace coding {

template <class Float>
struct native {
    using stored = Float;

    template <class Real, class Value>
    static GPUFFT_INLINE Real decode(Value value)
    {
        return static_cast<Real>(value);
    }

    template <class Real>
    static GPUFFT_INLINE stored encode(Real value)
    {
        return static_cast<stored>(value);
    }
};

template <class To, class From>
GPUFFT_INLINE To same_bits(From from)
{
    static_assert(sizeof(To) == sizeof(From));
    const union {
        From from;
        To to;
    } both{ from }; // NVRTC has no bit cast, and all three compilers define this.
    return both.to;
}

/// Rounds to odd, so that a second rounding to 16 bits gives what one rounding would.
GPUFFT_INLINE float before_narrowing(double value)
{
    const auto nearest = static_cast<float>(value);
    const auto bits = same_bits<unsigned>(nearest);
    const double excess = fabs(static_cast<double>(nearest)) - fabs(value);
    if (excess > 0) {
        return same_bits<float>((bits - 1) | 1U);
    }
    return excess < 0 ? same_bits<float>(bits | 1U) : nearest;
}

GPUFFT_INLINE float before_narrowing(float value) { return value; }

struct half {
    using stored = unsigned short;

    template <class Real>
    static GPUFFT_INLINE Real decode(stored bits)
    {
        return half_to_float(bits);
    }

    template <class Real>
    static GPUFFT_INLINE stored encode(Real value)
    {
        return float_to_half(before_narrowing(value));
    }
};

/// The upper half of a float.
struct brain_half {
    using stored = unsigned short;

    template <class Real>
    static GPUFFT_INLINE Real decode(stored bits)
    {
        return same_bits<float>(static_cast<unsigned>(bits) << 16U);
    }

    template <class Real>
    static GPUFFT_INLINE stored encode(Real value)
    {
        constexpr unsigned infinity = 0x7f800000U, quiet = 0x00400000U;
        const auto bits = same_bits<unsigned>(before_narrowing(value));
        const bool is_nan = (bits & 0x7fffffffU) > infinity;
        const unsigned to_nearest_even = bits + 0x7fffU + ((bits >> 16U) & 1U);
        return static_cast<stored>((is_nan ? bits | quiet : to_nearest_even) >> 16U);
    }
};

GPUFFT_INLINE float nearest_even(float value) { return rintf(value); }
GPUFFT_INLINE double nearest_even(double value) { return rint(value); }

/// Rounds half to even and saturates. NaN fails every comparison, and gives 0.
template <int Lowest, int Highest, class Real>
GPUFFT_INLINE int quantize(Real value)
{
    const Real below_top = value > Real(Highest) ? Real(Highest) : value;
    const Real or_bottom = value < Real(Lowest) ? Real(Lowest) : Real(0);
    return static_cast<int>(nearest_even(value >= Real(Lowest) ? below_top : or_bottom));
}

template <class Integer>
struct twos_complement {
    using stored = Integer;
    static constexpr int full_scale = 1 << (8 * sizeof(Integer) - 1);

    template <class Real, class Value>
    static GPUFFT_INLINE Real decode(Value value)
    {
        return static_cast<Real>(value) * (Real(1) / full_scale);
    }

    template <class Real>
    static GPUFFT_INLINE stored encode(Real value)
    {
        return static_cast<stored>(
            quantize<-full_scale, full_scale - 1>(value * Real(full_scale)));
    }
};

/// Bytes whose zero lies between 127 and 128.
struct offset_binary {
    using stored = unsigned char;

    template <class Real>
    static GPUFFT_INLINE Real decode(stored value)
    {
        // 1 / 127.5 = (1 + 1 / 255) / 128: the quotient's bits without a division.
        const Real nearly =
            fused(static_cast<Real>(value), Real(1) / 128, Real(-255) / 256);
        return fused(nearly, Real(1) / 255, nearly);
    }

    template <class Real>
    static GPUFFT_INLINE stored encode(Real value)
    {
        return static_cast<stored>(
            quantize<0, 255>(fused(value, Real(127.5), Real(127.5))));
    }
};

} // namespace coding

template <class Coding>
struct alignas(2 * sizeof(typename Coding::stored)) complex_sample {
    using coding = Coding;
    static constexpr bool is_complex = true;
    typename Coding::stored re, im;
};

template <class Coding>
struct real_sample {
    using coding = Coding;
    static constexpr bool is_complex = false;
    typename Coding::stored re;
};

using cf32 = complex_sample<coding::native<float>>;
using cf64 = complex_sample<coding::native<double>>;
using cf16 = complex_sample<coding::half>;
using cbf16 = complex_sample<coding::brain_half>;
using ci16 = complex_sample<coding::twos_complement<short>>;
using ci8 = complex_sample<coding::twos_complement<signed char>>;
using cu8 = complex_sample<coding::offset_binary>;
using rf32 = real_sample<coding::native<float>>;
using rf64 = real_sample<coding::native<double>>;
using rf16 = real_sample<coding::half>;
using rbf16 = real_sample<coding::brain_half>;
using ri16 = real_sample<coding::twos_complement<short>>;
using ri8 = real_sample<coding::twos_complement<signed char>>;

template <class Sample, class Stored>
GPUFFT_INLINE Stored imaginary_part(Sample sample, Stored /*tag*/)
{
    return sample.im;
}

template <class Sample>
GPUFFT_INLINE int imaginary_part(Sample sample, short /*tag*/)
{
    return upper_half(coding::same_bits<int>(sample));
}

/// Full scale is 1. A real sample's imaginary part is 0.
template <class Real, class Sample>
GPUFFT_INLINE complex<Real> decode(Sample sample)
{
    using part = typename Sample::coding;
    if constexpr (Sample::is_complex) {
        return { part::template decode<Real>(sample.re),
                 part::template decode<Real>(imaginary_part(sample, sample.im)) };
    } else {
        return { part::template decode<Real>(sample.re), Real(0) };
    }
}

/// A real sample keeps the real part.
template <class Sample, class Real>
GPUFFT_INLINE Sample encode(complex<Real> value)
{
    using part = typename Sample::coding;
    if constexpr (Sample::is_complex) {
        return { part::encode(value.re), part::encode(value.im) };
    } else {
        return { part::encode(value.re) };
    }
}

} // namespace gr::gpufft::kernels
