// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/programs/planner.h"

#include <string>
#include <vector>

/// Requests that between them reach every method, geometry and stage of the FFT kernels.
namespace gr::gpufft::test {

template <class Request>
struct kernel_case {
    std::string name;
    Request request;
    /// Planned for very little shared memory, so that a short size takes several passes.
    bool cramped = false;
};

std::vector<kernel_case<plan::request>> frame_cases();
std::vector<kernel_case<plan::spectrum_request>> spectrum_cases();

device::limits limits_for(device::limits real, bool cramped);

} // namespace gr::gpufft::test
