// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/launch/program.h"
#include "plan/route/route.h"

#include <array>
#include <string>

namespace gr::gpufft::plan {

/// The scratch between the passes of a long transform: one for each operand. The axes of
/// a program share it, and each makes it as large as it needs.
struct work_space {
    std::array<std::shared_ptr<region>, 2> operands{ scratch(0), scratch(0) };
};

/// The two ends of an axis.
struct axis_ends {
    stage source;
    stage sink;
    stage operand{};       ///< The second input, for method::convolving.
    region_ptr filter{};   ///< For method::filtering.
    std::size_t outer = 1; ///< Per unit: the product of the slower axes.
    work_space work{};
};

/// Appends the launches that take one axis along its route.
void add_axis(program& whole,
              const axis_job& job,
              const route& way,
              const axis_ends& ends);

/// kernels::tangle_twiddles, for a job whose samples or results are pairs of real ones.
struct tangle_twiddles {
    explicit tangle_twiddles(const axis_job& job);

    std::size_t fine = 0;
    argument_list tables;
};

/// The algorithm and its passes, for plan().
std::string describe(const axis_job& job, const route& way);

} // namespace gr::gpufft::plan
