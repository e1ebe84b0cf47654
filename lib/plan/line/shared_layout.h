// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/line_plan.h"

#include <vector>

namespace gr::gpufft::plan {

/// The padding that keeps a tile's exchanges off each other's shared-memory banks.
struct shared_layout {
    std::vector<int> forward;  ///< After each pass, as kernels::pass takes it.
    std::vector<int> backward; ///< For the radices in reverse, in a convolution.
    int pitch = 0;             ///< Elements per line.
    int staged =
        0; ///< After each run of a shape's fastest axis, as a prologue leaves it.
};

/// Plays a tile's accesses against the banks, and keeps the padding with the fewest
/// conflicts. The pitch stays within shared_elements_bound().
shared_layout lay_out_shared(const line_task& task, const line_plan& plan);

/// The conflicts that remain, for line_plan::conflicts. It is quicker, and ignores the
/// tile.
double bank_conflicts(const line_task& task, line_plan plan);

} // namespace gr::gpufft::plan
