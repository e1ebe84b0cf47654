// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/engine.h"
#include "plan/request/formats.h"

#include <cstddef>
#include <vector>

/// Samples in any format, to and from double precision. The CPU engine converts them.
namespace gr::gpufft::bench {

using stored_samples = std::vector<std::byte>;

inline void
convert_on_host(const void* in, void* out, const plan::conversion_request& conversion)
{
    engine::make_cpu_engine()->make(conversion)->run({ { in }, { out }, 1 });
}

inline stored_samples encoded(const plan::complex_vector& values, sample_format format)
{
    stored_samples stored(values.size() * plan::traits(format).bytes);
    convert_on_host(
        values.data(), stored.data(), { values.size(), sample_format::cf64, format });
    return stored;
}

inline plan::complex_vector decoded(const stored_samples& stored, sample_format format)
{
    plan::complex_vector values(stored.size() / plan::traits(format).bytes);
    convert_on_host(
        stored.data(), values.data(), { values.size(), format, sample_format::cf64 });
    return values;
}

} // namespace gr::gpufft::bench
