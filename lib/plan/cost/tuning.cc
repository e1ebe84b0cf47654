// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/cost/tuning.h"

#include "plan/factors.h"

#include <algorithm>
#include <map>

namespace gr::gpufft::plan {

namespace {

/// Throws std::out_of_range if a tuning is older than one of the weights.
weights weights_named(const std::map<std::string, double>& measured)
{
    weights all;
    for (const auto& [name, member] : all_weights) {
        all.*member = measured.at(name);
    }
    return all;
}

} // namespace

std::optional<task_class> class_of(const line_task& task)
{
    if (!is_power_of_two(task.length) || task.in.columns != 0 || task.out.columns != 0 ||
        task.only_radix != 0 || task.permuted || task.is_shape()) {
        return std::nullopt;
    }
    return task_class{ task.length,
                       task.element_bytes(),
                       task.transforms,
                       task.look_ups,
                       task.accumulators,
                       task.in.sample_bytes,
                       static_cast<int>(task.out.staged),
                       task.tangled ? 1 : 0 };
}

bool tuning::operator==(const tuning& other) const
{
    const auto is_same = [&](const named_weight& each) {
        return plain_rows.*each.second == other.plain_rows.*each.second &&
               others.*each.second == other.others.*each.second;
    };
    return architecture == other.architecture && fastest == other.fastest &&
           std::all_of(all_weights.begin(), all_weights.end(), is_same);
}

namespace {

const std::vector<tuning>& built_in()
{
    static const std::vector<tuning> measured{
#include "plan/cost/tunings.inc"
    };
    return measured;
}

const tuning* built_in_for(const std::string& architecture)
{
    for (const tuning& entry : built_in()) {
        if (entry.architecture == architecture) {
            return &entry;
        }
    }
    return nullptr;
}

} // namespace

bool has_built_in_tuning(const std::string& architecture)
{
    return built_in_for(architecture) != nullptr;
}

tuning tuning_for(const std::string& architecture)
{
    if (const tuning* own = built_in_for(architecture)) {
        return *own;
    }
    return { architecture, built_in().front().plain_rows, built_in().front().others, {} };
}

} // namespace gr::gpufft::plan
