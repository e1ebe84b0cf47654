// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/tuning.h"

#include "plan/factors.h"

namespace gr::gpufft::plan {

std::optional<task_class> class_of(const line_task& task)
{
    if (!is_power_of_two(task.length) || task.in.columns != 0 || task.out.columns != 0 ||
        task.only_radix != 0 || task.permuted) {
        return std::nullopt;
    }
    return task_class{ task.length,
                       task.element_bytes(),
                       task.transforms,
                       task.look_ups,
                       task.accumulators,
                       task.in.sample_bytes,
                       static_cast<int>(task.out.staged) };
}

tuning tuning_for(const std::string& architecture)
{
    static const std::vector<tuning> measured{
#include "plan/tunings.inc"
    };
    for (const tuning& entry : measured) {
        if (entry.architecture == architecture) {
            return entry;
        }
    }
    return { architecture, measured.front().weights, {} };
}

} // namespace gr::gpufft::plan
