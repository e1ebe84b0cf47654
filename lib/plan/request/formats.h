// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/types.h>

#include <array>
#include <cstddef>

namespace gr::gpufft::plan {

struct format_traits {
    const char* name;
    std::size_t bytes; ///< Of one whole sample.
    bool is_complex;
    bool is_double;
};

inline const format_traits& traits(sample_format format)
{
    static constexpr std::array<format_traits, 13> in_enum_order{ {
        { "cf32", 8, true, false },
        { "cf64", 16, true, true },
        { "cf16", 4, true, false },
        { "cbf16", 4, true, false },
        { "ci16", 4, true, false },
        { "ci8", 2, true, false },
        { "cu8", 2, true, false },
        { "rf32", 4, false, false },
        { "rf64", 8, false, true },
        { "rf16", 2, false, false },
        { "rbf16", 2, false, false },
        { "ri16", 2, false, false },
        { "ri8", 1, false, false },
    } };
    return in_enum_order.at(static_cast<std::size_t>(format));
}

inline sample_format complex_format(precision numbers)
{
    using f = sample_format;
    return std::array{ f::cf32, f::cf64, f::cf16, f::cbf16 }.at(
        static_cast<std::size_t>(numbers));
}

inline sample_format real_format(precision numbers)
{
    using f = sample_format;
    return std::array{ f::rf32, f::rf64, f::rf16, f::rbf16 }.at(
        static_cast<std::size_t>(numbers));
}

/// The complex format whose two parts are of this real one.
inline sample_format paired_format(sample_format real)
{
    return static_cast<sample_format>(static_cast<int>(real) -
                                      static_cast<int>(sample_format::rf32));
}

/// Of a port that carries bins in the given form.
inline sample_format format_of(output form, precision numbers)
{
    return form == output::complex ? complex_format(numbers) : real_format(numbers);
}

} // namespace gr::gpufft::plan
