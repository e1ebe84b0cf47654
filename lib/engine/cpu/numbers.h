// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/types.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

/// The types in which numbers are stored. Each converts to and from its value, rounding
/// half to even.
namespace gr::gpufft::engine::cpu {

template <typename To, typename From>
To bit_cast(From from)
{
    To to;
    std::memcpy(&to, &from, sizeof to);
    return to;
}

template <typename Float>
struct native_float {
    Float stored;

    template <typename Real>
    Real value() const
    {
        return static_cast<Real>(stored);
    }

    static native_float nearest(double value) { return { static_cast<Float>(value) }; }
};

/// 16 bits: f16 has 10 of them in its fraction, bf16 has 7.
template <int FractionBits>
struct short_float {
    std::uint16_t stored;

    static constexpr int bias = (1 << (14 - FractionBits)) - 1;
    static constexpr std::uint32_t sign_bit = 0x8000;
    static constexpr std::uint32_t infinity = (2 * bias + 1) << FractionBits;

    template <typename Real>
    Real value() const
    {
        // Placed in a float, the bits are right but for the exponent's bias.
        const std::uint32_t magnitude = stored & ~sign_bit;
        const std::uint32_t top_exponent = magnitude >= infinity ? 0x7f800000 : 0;
        const std::uint32_t placed =
            (stored & sign_bit) << 16 | magnitude << (23 - FractionBits) | top_exponent;
        return bit_cast<float>(placed) * std::ldexp(1.0F, 127 - bias);
    }

    static short_float nearest(double value)
    {
        const std::uint64_t sign = std::signbit(value) ? sign_bit : 0;
        return { static_cast<std::uint16_t>(sign | magnitude_bits(std::abs(value))) };
    }

private:
    static std::uint64_t magnitude_bits(double magnitude)
    {
        if (std::isnan(magnitude)) {
            return infinity | 1U << (FractionBits - 1);
        }
        if (magnitude < std::ldexp(1.0, 1 - bias)) {
            return std::llrint(magnitude * std::ldexp(1.0, bias - 1 + FractionBits));
        }
        constexpr int dropped = 52 - FractionBits;
        constexpr std::uint64_t almost_half = (std::uint64_t{ 1 } << (dropped - 1)) - 1;
        const auto bits =
            bit_cast<std::uint64_t>(magnitude) - (std::uint64_t{ 1023 - bias } << 52);
        const std::uint64_t odd = bits >> dropped & 1;
        return std::min<std::uint64_t>((bits + almost_half + odd) >> dropped, infinity);
    }
};

/// Saturates, and stores NaN as 0.
template <typename Integer>
struct fixed_point {
    Integer stored;

    using limits = std::numeric_limits<Integer>;
    static constexpr float offset = limits::is_signed ? 0 : limits::max() / 2.0F;
    static constexpr float full_scale = offset - limits::min();

    template <typename Real>
    Real value() const
    {
        if constexpr (limits::is_signed) {
            return static_cast<Real>(stored) / full_scale;
        } else {
            return (static_cast<Real>(stored) - offset) / full_scale;
        }
    }

    static fixed_point nearest(double value)
    {
        const double level = std::isnan(value) ? 0 : value * full_scale + offset;
        return { static_cast<Integer>(
            std::lrint(std::clamp<double>(level, limits::min(), limits::max()))) };
    }
};

/// Calls visit(number), for a number of the type in which the format stores each part.
template <typename Visitor>
void visit_number_type(sample_format format, Visitor visit)
{
    using f = sample_format;
    switch (format) {
    case f::cf32:
    case f::rf32:
        return visit(native_float<float>{});
    case f::cf64:
    case f::rf64:
        return visit(native_float<double>{});
    case f::cf16:
    case f::rf16:
        return visit(short_float<10>{});
    case f::cbf16:
    case f::rbf16:
        return visit(short_float<7>{});
    case f::ci16:
    case f::ri16:
        return visit(fixed_point<std::int16_t>{});
    case f::ci8:
    case f::ri8:
        return visit(fixed_point<std::int8_t>{});
    case f::cu8:
        return visit(fixed_point<std::uint8_t>{});
    }
}

} // namespace gr::gpufft::engine::cpu
