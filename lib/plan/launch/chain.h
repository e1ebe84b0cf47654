// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/launch/program.h"
#include "plan/route/route.h"

#include <functional>

namespace gr::gpufft::plan {

/// Puts more lines in each of a route's blocks, up to this many threads.
route widened(route way, int threads);

/// Plans with these routes, widened to this many threads.
using program_builder = std::function<program(route_planner& routes, int threads)>;

/// The program with its passes apart, or as one kernels::chain_kernel where its
/// intermediates fit the cache, its passes can have equal blocks, and that costs less.
program chained_if_faster(const program_builder& build, route_planner& routes);

} // namespace gr::gpufft::plan
