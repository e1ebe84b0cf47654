// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/program.h"
#include "plan/requests.h"
#include "plan/route.h"

/// Requests become programs here, with no device at hand: only its limits.
namespace gr::gpufft::plan {

program plan_transform(route_planner& routes, const transform_request& request);

program plan_convolution(route_planner& routes, const convolution_request& request);

/// Overlap-save. The program's frame is one block of the filter.
struct filter_program {
    program blocks;
    std::size_t outputs_per_block = 0;
};

filter_program plan_filter(route_planner& routes, const filter_request& request);

/// The first program leaves a row of summed power for each group of frames, and the
/// second kernel makes averages of the rows. The window's table is the caller's to set.
struct spectrum_program {
    program groups;
    /// Whether 'groups' is one group_kernel. If not, it gives each frame's power.
    bool fused = false;
    std::size_t group_frames = 1;
    device::kernel_spec averages;
    bool is_double = false;
    std::size_t bins = 0;
    double window_scale = 1; ///< To be multiplied into the window's table.
};

spectrum_program plan_spectrum(route_planner& routes, const spectrum_request& request);

} // namespace gr::gpufft::plan
