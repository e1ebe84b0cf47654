// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/kernel_spec.h"
#include "kernels/vector_arguments.h"
#include "plan/requests.h"

#include <cstddef>
#include <string>
#include <vector>

/// Plans for the vector operations. They ask for no more threads or shared memory than
/// every GPU has, so they take no limits.
namespace gr::gpufft::plan {

/// One launch. Its work comes in units: samples, tiles or segments.
struct vector_pass {
    device::kernel_spec kernel;
    std::size_t units_per_frame = 1;
    std::size_t units_per_block = 1;

    std::size_t blocks(std::size_t frames) const;
};

struct vector_plan {
    std::string description;
    std::vector<vector_pass> passes;
    kernels::vector_arguments arguments{}; ///< All that does not depend on the batch.
    std::vector<std::byte> table;
    std::size_t input_frame_bytes = 0;
    std::size_t output_frame_bytes = 0;
    std::size_t frames_per_launch = 0; ///< At most.
    std::size_t partials_bytes = 0;    ///< Scratch for that many frames.
};

vector_plan plan_vector(const product_request& request);
vector_plan plan_vector(const reorder_request& request);
vector_plan plan_vector(const conversion_request& request);
vector_plan plan_vector(const math_request& request);
vector_plan plan_vector(const identity_request& request);

/// For any operation in 'header' that the elementwise kernel can run.
vector_plan plan_elementwise(const std::string& header,
                             const std::string& operation,
                             std::size_t size,
                             sample_format input,
                             sample_format output);

} // namespace gr::gpufft::plan
