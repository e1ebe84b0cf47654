// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/route/route.h"

namespace gr::gpufft::plan {

/// The cheapest way for a cluster of blocks to do a mixed-radix transform, if the device
/// has clusters and the job divides evenly among one: see kernels/cluster.h.
std::optional<route> cluster_route(const line_planner& lines, const axis_job& job);

} // namespace gr::gpufft::plan
