// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/formats.h"
#include "plan/vector_plan.h"

#include <string>
#include <vector>

/// What the planners of the vector operations share.
namespace gr::gpufft::plan::vector_parts {

constexpr std::size_t threads = kernels::vector_threads;

/// These kernels only wait for memory: many threads serve them better than registers.
constexpr int resident_blocks = 5;

/// Keeps a launch's threads, and the frames in it, within 32 bits.
constexpr std::size_t max_launch_samples = std::size_t{ 1 } << 30;

inline unsigned floor_log2(std::size_t value)
{
    unsigned bits = 0;
    while ((value >>= 1U) != 0) {
        ++bits;
    }
    return bits;
}

inline std::string instance(const std::string& name,
                            const std::vector<std::string>& parameters)
{
    std::string list;
    for (const auto& parameter : parameters) {
        list += (list.empty() ? "" : ", ") + parameter;
    }
    return name + "<" + list + ">";
}

inline const char* arithmetic(bool is_double) { return is_double ? "double" : "float"; }

inline vector_plan empty_plan(std::size_t size, sample_format input, sample_format output)
{
    vector_plan plan;
    plan.arguments.size = static_cast<unsigned>(size);
    plan.arguments.size_bits = floor_log2(size);
    plan.input_frame_bytes = size * traits(input).bytes;
    plan.output_frame_bytes = size * traits(output).bytes;
    plan.frames_per_launch = max_launch_samples / size;
    return plan;
}

/// One of the operations in elementwise_operations.h.
inline vector_plan plan_operation(const std::string& name,
                                  std::vector<std::string> more_parameters,
                                  std::size_t size,
                                  sample_format input,
                                  sample_format output)
{
    more_parameters.insert(more_parameters.begin(), traits(input).name);
    auto plan = plan_elementwise("elementwise_operations.h",
                                 instance("operations::" + name, more_parameters),
                                 size,
                                 input,
                                 output);
    plan.description = name + ": " + plan.description;
    return plan;
}

} // namespace gr::gpufft::plan::vector_parts
