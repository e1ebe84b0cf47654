// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/route/route.h"

#include <cstddef>
#include <vector>

namespace gr::gpufft::plan {

/// kernels::pass takes neighbouring axes as one sequence. These are the spans of such
/// axes, whose lengths are given from the fastest on.
std::vector<int> spans_of(const std::vector<std::size_t>& lengths);

/// Of some neighbouring axes, from the fastest on: how many to take together each time,
/// so that all cost least. 'model' has the first one's 'inner', and the precision.
std::vector<std::size_t> cheapest_groups(route_planner& routes,
                                         const std::vector<std::size_t>& lengths,
                                         const axis_job& model);

} // namespace gr::gpufft::plan
