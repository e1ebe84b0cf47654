// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/line_plan.h"

#include <gnuradio/gpufft/types.h>

#include <cstddef>
#include <vector>

namespace gr::gpufft::plan {

/// One end of a sequence, as memory sees it.
struct sequence_end {
    int sample_bytes = 8;
    std::size_t samples = 0;
};

/// A complex transform along one axis, or along neighbouring ones as one sequence.
struct axis_job {
    std::size_t length = 1;
    std::size_t inner = 1; ///< The product of the faster axes.
    bool is_double = false;
    gpufft::algorithm algorithm = gpufft::algorithm::automatic;
    std::size_t zoom_points = 0; ///< 0 for the DFT's own bins.
    bool untangled = false;      ///< The samples are pairs of real ones.
    bool tangled = false;        ///< The results are.
    bool hermitian = false;      ///< The later samples are the earlier ones' conjugates.
    bool truncated = false;      ///< The later results are, and so are not stored.
    int look_ups = 0;            ///< Tables that the load stages multiply by.
    int accumulators = 0;        ///< For a spectrum, which then needs a single kernel.
    bool hops = false;           ///< Frames lie a run-time distance apart.
    sequence_end in;
    sequence_end out;
    std::vector<int> spans{}; ///< As in line_task.

    /// The product of a shape's axes but the slowest, which is the one that is split.
    std::size_t run() const { return spans.empty() ? 1 : spans.back(); }
};

enum class method { mixed_radix, direct, rader, bluestein, filtering, convolving };

/// The one radix that an algorithm allows, or 0 for any.
int only_radix_of(algorithm wanted);

/// What each kernel must do, if the job is done by this method in lines of these lengths.
std::vector<line_task>
tasks_of(const axis_job& job, method how, const std::vector<std::size_t>& split);

/// A pass's task, if each of its lines is a convolution of this length.
line_task by_bluestein(line_task task, std::size_t padded);

} // namespace gr::gpufft::plan
