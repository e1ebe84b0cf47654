// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/line_plan.h"

#include <vector>

/// The ways to cut a line into passes that are worth considering.
namespace gr::gpufft::plan {

using radix_list = std::vector<int>;

/// Those with the fewest passes, or one more. A shape's go through its axes in turn.
std::vector<radix_list> factorings(const line_task& task);

/// The orders to try of one of those.
std::vector<radix_list> orders(const line_task& task, const radix_list& factoring);

} // namespace gr::gpufft::plan
