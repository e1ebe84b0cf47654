// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/cpu/pipeline.h"
#include "plan/requests.h"

#include <string>

namespace gr::gpufft::engine::cpu {

/// All that a request does to a frame whose complex samples are interleaved.
struct transform_steps {
    pipeline steps;
    std::string plan;
    sample_format input_format{};
    sample_format output_format{};
    std::size_t input_samples = 0;
    std::size_t output_samples = 0;
};

transform_steps plan_steps(const plan::transform_request& request);

} // namespace gr::gpufft::engine::cpu
