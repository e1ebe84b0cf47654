// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/types.h>

#include <complex>
#include <cstddef>

namespace gr::gpufft::engine::cpu {

/// Converts between stored samples and those that arithmetic is done on: float, double
/// or a complex one. A real sample gains a zero; a complex one keeps its real part.
template <typename Sample>
struct samples {
    using real = decltype(std::real(Sample{}));

    /// Whether stored samples can be used as they are.
    static bool is_native(sample_format format);

    static void
    load(sample_format format, const void* in, std::size_t count, Sample* out);

    /// Loads each sample times its weight.
    static void load(sample_format format,
                     const void* in,
                     const real* weights,
                     std::size_t count,
                     Sample* out);

    /// The stored samples if they are native, or else 'scratch', loaded with them.
    static const Sample*
    view(sample_format format, const void* in, std::size_t count, Sample* scratch)
    {
        if (is_native(format)) {
            return static_cast<const Sample*>(in);
        }
        load(format, in, count, scratch);
        return scratch;
    }

    static void
    store(const Sample* in, std::size_t count, sample_format format, void* out);
};

} // namespace gr::gpufft::engine::cpu
