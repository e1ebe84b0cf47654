// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/program.h"
#include "plan/route.h"

#include <string>

namespace gr::gpufft::plan {

/// The two ends of an axis: its load and store stages, and what they read.
struct axis_ends {
    std::string source;
    std::string operand; ///< A convolution's second input.
    std::string sink;
    buffer input = buffer::ports;
    buffer output = buffer::ports;
    std::size_t outer = 1; ///< Per frame: the product of the slower axes.
    table_set tables;      ///< With the filter's, for method::filtering.
    std::optional<zoom_band> zoom;
};

/// Appends the launches that take one axis along its route.
void add_axis(program& whole, const axis_job& job, const route& way, axis_ends ends);

/// Adds the twiddles of kernels/real.h for this half length, and gives their 'Fine'.
std::size_t add_tangle_twiddles(table_set& tables, std::size_t half, bool is_double);

/// The algorithm and its passes, for plan().
std::string describe(const axis_job& job, const route& way);

} // namespace gr::gpufft::plan
