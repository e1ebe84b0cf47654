// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/line_plan.h"
#include "plan/cost/weights.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace gr::gpufft::plan {

/// What sets a task apart in the table of measured plans: its length, bytes per element,
/// transforms, look-ups, accumulators, bytes per input sample, staging of the output, and
/// whether it is tangled.
using task_class = std::array<int, 8>;

/// Only rows whose length is a power of two have a class. They are few, most work comes
/// down to them, and their best plans differ by less than the cost model can tell.
std::optional<task_class> class_of(const line_task& task);

/// What gpufft-tune has measured on one architecture.
struct tuning {
    std::string architecture;
    /// A plain row is so near a copy's rate that its plans differ by small effects, which
    /// one set of weights for all kernels would drown.
    weights plain_rows;
    weights others;
    std::vector<std::pair<task_class, line_plan>> fastest;

    bool operator==(const tuning& other) const;
};

using weight_set = weights tuning::*;
inline constexpr std::array weight_sets{ &tuning::plain_rows, &tuning::others };

inline weight_set weight_set_for(const line_task& task)
{
    return task.is_plain_row() ? &tuning::plain_rows : &tuning::others;
}

bool has_built_in_tuning(const std::string& architecture);

/// An architecture that has not been measured borrows the first one's weights.
tuning tuning_for(const std::string& architecture);

} // namespace gr::gpufft::plan
