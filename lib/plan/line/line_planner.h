// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/cost_model.h"

#include <map>
#include <optional>

namespace gr::gpufft::plan {

/// Chooses radices, team and tile for one kernel: the cheapest that the device can hold.
class line_planner
{
public:
    /// Unless 'block_threads' is 0, a plan has just so many wherever it can.
    explicit line_planner(const cost_model& model, int block_threads = 0)
        : d_model(model), d_block_threads(block_threads)
    {}

    /// Empty if the line does not fit one block.
    const std::optional<line_choice>& choose(const line_task& task);

    /// Chooses only the radices, for a plan that is otherwise given.
    std::optional<line_choice> complete(const line_task& task, line_plan tile) const;

    /// line_plan::conflicts.
    double conflicts(const line_task& task, const line_plan& plan) const;

    int block_threads() const { return d_block_threads; }
    const cost_model& model() const { return d_model; }
    const device::limits& limits() const { return d_model.limits(); }

private:
    const cost_model& d_model;
    int d_block_threads;
    std::map<line_task, std::optional<line_choice>> d_chosen;
    /// By radices, team and staging.
    using conflict_counts =
        std::map<std::tuple<std::vector<int>, int, bool, bool>, double>;
    mutable std::map<line_task, conflict_counts> d_conflicts;
};

} // namespace gr::gpufft::plan
