// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/formats.h"
#include "plan/type_name.h"

#include <string>

/// The load and store stages that several kinds of program share.
namespace gr::gpufft::plan {

/// from_input or to_output, for sequences 'stride' apart whose samples are 'inner' apart.
inline std::string port_stage(const char* stage,
                              bool is_double,
                              sample_format format,
                              std::size_t stride,
                              std::size_t inner = 1,
                              int port = 0)
{
    return instance(
        stage, real_name(is_double), traits(format).name, stride, inner, port);
}

inline std::string detected(const std::string& sink, output kind)
{
    switch (kind) {
    case output::magnitude:
        return instance("detected", sink, "magnitude_detector");
    case output::power:
        return instance("detected", sink, "power_detector");
    case output::db:
        return instance("detected", sink, "db_detector");
    default:
        return sink;
    }
}

inline sample_format output_format(precision numbers, output kind)
{
    return kind == output::complex ? complex_format(numbers) : real_format(numbers);
}

inline int bytes_of(sample_format format)
{
    return static_cast<int>(traits(format).bytes);
}

} // namespace gr::gpufft::plan
