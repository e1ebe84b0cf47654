// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/launch/stage.h"
#include "plan/request/requests.h"

/// The load and store stages that several kinds of program share.
namespace gr::gpufft::plan {

/// Where sequences lie, 'stride' samples apart. For a load, 0 stands for its 'hop'.
struct sequences {
    region_ptr memory;
    sample_format format;
    std::size_t stride;
    std::size_t inner = 1; ///< Samples from one element to the next.
};

inline stage load_stage(bool is_double, const sequences& from, const argument& hop = 0)
{
    return nest("from_input",
                real_name(is_double),
                traits(from.format).name,
                from.stride,
                from.inner)
        .owning({ from.memory, hop });
}

inline stage store_stage(bool is_double, const sequences& to)
{
    return nest("to_output",
                real_name(is_double),
                traits(to.format).name,
                to.stride,
                to.inner)
        .owning({ to.memory });
}

inline stage detected(const stage& sink, output kind)
{
    switch (kind) {
    case output::magnitude:
        return nest("detected", sink, "magnitude_detector");
    case output::power:
        return nest("detected", sink, "power_detector");
    case output::db:
        return nest("detected", sink, "db_detector");
    default:
        return sink;
    }
}

inline stage cropped(const stage& sink, const std::optional<kept_bins>& kept)
{
    return kept ? nest("cropped", sink, kept->start, kept->count) : sink;
}

inline int bytes_of(sample_format format)
{
    return static_cast<int>(traits(format).bytes);
}

} // namespace gr::gpufft::plan
