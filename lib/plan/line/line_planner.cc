// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/line/line_planner.h"

#include "kernels/primes.h"
#include "plan/cost/resources.h"
#include "plan/factors.h"
#include "plan/keep_lowest.h"
#include "plan/line/radices.h"
#include "plan/line/shared_layout.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

constexpr double last_resort = 100;
constexpr std::size_t shapes_tried = 32;
constexpr std::size_t shortlist_size = 5;
constexpr int max_tile_threads = 512; // Unless a line or a coalesced tile needs more.

/// The most that a thread may hold, but always one butterfly's.
int most_elements(const radix_list& radices)
{
    constexpr int usual = 50;
    return std::max(usual, *std::max_element(radices.begin(), radices.end()));
}

/// A team that lines up with the warps and the banks can repay a few idle threads.
int aligned(int team)
{
    const int multiple = team > 48 ? 32 : team > 12 ? 16 : team > 2 ? 4 : 1;
    return static_cast<int>(round_up(team, multiple));
}

/// Teams that just cover one of the passes, or that fill a given block.
std::vector<int> team_sizes(const line_task& task, const radix_list& radices, int block)
{
    std::vector<int> teams;
    if (block != 0) {
        const int most = task.length / *std::min_element(radices.begin(), radices.end());
        for (int team = 1; team <= std::min(most, block); ++team) {
            if (block % (team * (task.mirrored ? 2 : 1)) == 0) {
                teams.push_back(team);
            }
        }
        return teams;
    }
    for (const int radix : radices) {
        for (int rounds = 1; rounds * radix <= most_elements(radices); ++rounds) {
            const int team = (task.length / radix + rounds - 1) / rounds;
            teams.push_back(team);
            if (task.is_plain_row() && radices.size() > 1) {
                teams.push_back(aligned(team));
            }
        }
    }
    std::sort(teams.begin(), teams.end());
    teams.erase(std::unique(teams.begin(), teams.end()), teams.end());
    return teams;
}

/// Whether to stage the loads, and the stores: each way that is worth a look. A spectrum
/// that accumulates stages only short runs.
std::vector<std::pair<bool, bool>> stagings(const line_task& task, const line_plan& plan)
{
    constexpr int short_run = 7;
    const bool may_stage_in = task.in.staged == staging::allowed;
    const bool may_stage_out = task.out.staged == staging::allowed;
    const std::pair least{ task.in.staged == staging::required,
                           task.out.staged == staging::required };
    std::vector<std::pair<bool, bool>> ways;
    if (task.accumulators == 0) {
        if (may_stage_in) {
            ways.emplace_back(true, least.second);
        }
        if (may_stage_out) {
            ways.emplace_back(least.first, true);
        }
        if (may_stage_in && may_stage_out) {
            ways.emplace_back(true, true);
        }
    } else if (may_stage_in &&
               std::min(plan.team, task.length / plan.radices.front()) <= short_run) {
        ways.emplace_back(true,
                          least.second || (may_stage_out && plan.team <= short_run));
    }
    ways.push_back(least);
    return ways;
}

/// Keeps the cheapest of the plans that it is shown.
class search
{
public:
    /// One that is not thorough tries only enough tiles to judge the radices and team.
    search(const line_planner& planner, const line_task& task, bool thorough)
        : d_planner(planner), d_model(planner.model()), d_task(task), d_thorough(thorough)
    {}

    void try_tiles(line_plan plan)
    {
        if (d_planner.block_threads() != 0) {
            plan.lines = d_planner.block_threads() / plan.team;
            try_staging(plan);
            return;
        }
        if (d_task.in.columns != 0 || d_task.out.columns != 0) {
            try_column_tiles(plan);
            return;
        }
        const int warp = d_model.limits().warp_size;
        const int most = std::max(plan.team, d_thorough ? max_tile_threads : 4 * warp);
        int previous = 0;
        for (int warps = 1; warps * warp < most + warp; warps += warps < 8 ? 1 : warps) {
            plan.lines = std::max(1, warps * warp / plan.team);
            if (plan.lines != previous) {
                try_staging(plan);
            }
            previous = plan.lines;
        }
    }

    const std::optional<line_choice>& best() const { return d_best; }

private:
    /// The widest few that fit: the narrower a tile, the worse memory serves it.
    void try_column_tiles(line_plan& plan)
    {
        const int warp = d_model.limits().warp_size;
        int left = d_thorough ? 5 : 3;
        for (plan.lines = plan.team * 32 <= 2 * warp ? 4 * warp
                          : d_task.mirrored          ? 64
                                                     : 32;
             left > 0 && plan.lines >= (d_task.mirrored ? 2 : 1);
             plan.lines /= 2) {
            left -= try_staging(plan) ? 1 : 0;
        }
    }

    /// Whether the tile fits.
    bool try_staging(line_plan& plan)
    {
        bool fits = false;
        for (const auto& [in, out] : stagings(d_task, plan)) {
            plan.staged_in = in;
            plan.staged_out = out;
            fits = try_register_caps(plan) || fits;
        }
        return fits;
    }

    /// Under a tight cap, a large prime that is loaded in parts spills far more with some
    /// chips and compilers than with the ones whose timings the weights were fitted to.
    int safety_margin(const line_plan& plan) const
    {
        constexpr int registers = 16;
        const bool is_at_risk = d_task.is_plain_row() && !plan.staged_in &&
                                kernels::loads_in_parts(plan.radices.front()) &&
                                !has_built_in_tuning(d_model.limits().architecture);
        return is_at_risk ? registers : 0;
    }

    bool try_register_caps(line_plan& plan)
    {
        const int needed = registers_needed(d_task, plan) + safety_margin(plan);
        plan.resident_blocks = 0;
        for (const int spare : { 32, 0, 8, 16, 56 }) {
            const int blocks =
                blocks_that_fit(d_model.limits(), d_task, plan, needed + spare);
            if (blocks != 0 && blocks != plan.resident_blocks) {
                plan.resident_blocks = blocks;
                consider(plan);
            }
            if (spare == 0 && (blocks == 0 || !d_thorough)) {
                break;
            }
        }
        return plan.resident_blocks != 0;
    }

    /// Conflicts take long to count, and can only add to a plan's cost.
    void consider(line_plan& plan)
    {
        plan.conflicts = 0;
        double cycles = d_model.cycles(d_task, plan);
        if (d_best && cycles >= d_best->cycles) {
            return;
        }
        plan.conflicts = d_planner.conflicts(d_task, plan);
        if (plan.conflicts != 0) {
            cycles = d_model.cycles(d_task, plan);
        }
        if (!d_best || cycles < d_best->cycles) {
            d_best = line_choice{ d_task, plan, cycles };
        }
    }

    const line_planner& d_planner;
    const cost_model& d_model;
    const line_task& d_task;
    bool d_thorough;
    std::optional<line_choice> d_best;
};

/// Instructions per line, roughly: enough to rule out wasteful teams unseen.
double rough_work(const line_task& task, const line_plan& plan)
{
    double work = 0;
    for (const int radix : plan.radices) {
        work += static_cast<double>(round_up(task.length / radix, plan.team)) *
                (butterfly_operations(radix) + 10 * radix);
    }
    return work;
}

/// The best plan for each of the most promising factorings and teams.
std::vector<line_choice> shortlist(const line_planner& planner, const line_task& task)
{
    std::vector<line_plan> shapes;
    for (const radix_list& radices : factorings(task)) {
        for (const int team : team_sizes(task, radices, planner.block_threads())) {
            const line_plan plan{ radices, team, task.mirrored ? 2 : 1 };
            const int registers = registers_needed(task, plan);
            if (elements_per_thread(task.length, radices, team) <=
                    most_elements(radices) &&
                blocks_that_fit(planner.limits(), task, plan, registers) > 0) {
                shapes.push_back(plan);
            }
        }
    }
    keep_lowest(shapes,
                shapes_tried * (task.is_shape() || task.is_plain_row() ? 2 : 1),
                [&](const auto& plan) { return rough_work(task, plan); });

    std::vector<line_choice> found;
    for (const line_plan& shape : shapes) {
        search quick(planner, task, false);
        quick.try_tiles(shape);
        if (const auto& best = quick.best()) {
            found.push_back(*best);
        }
    }
    keep_lowest(found, shortlist_size, [](const auto& choice) { return choice.cycles; });
    return found;
}

} // namespace

double line_planner::conflicts(const line_task& task, const line_plan& plan) const
{
    // For other tasks, the weights allow for the few that padding leaves.
    if (!task.is_plain_row() && (!task.is_shape() || task.in.columns != 0)) {
        return 0;
    }
    const auto [known, is_new] = d_conflicts[task].try_emplace(
        { plan.radices, plan.team, plan.staged_in, plan.staged_out });
    return is_new ? known->second = bank_conflicts(task, plan) : known->second;
}

std::optional<line_choice> line_planner::complete(const line_task& task,
                                                  line_plan tile) const
{
    std::optional<line_choice> best;
    for (const radix_list& falling : factorings(task)) {
        // With no exchange a thread cannot change seats, so it must hold a whole line.
        if (falling.size() == 1 && tile.team > 1) {
            continue;
        }
        for (const radix_list& radices : orders(task, falling)) {
            tile.radices = radices;
            const int registers = registers_needed(task, tile);
            if (elements_per_thread(task.length, radices, tile.team) >
                    most_elements(radices) ||
                blocks_that_fit(limits(), task, tile, registers) < tile.resident_blocks) {
                continue;
            }
            line_plan arriving = tile; // In shared memory.
            arriving.staged_in = true;
            tile.conflicts = conflicts(task, arriving);
            const double cycles = d_model.cycles(task, tile);
            if (!best || cycles < best->cycles) {
                best = line_choice{ task, tile, cycles };
            }
        }
    }
    return best;
}

const std::optional<line_choice>& line_planner::choose(const line_task& task)
{
    const auto [entry, is_new] = d_chosen.try_emplace(task);
    if (!is_new) {
        return entry->second;
    }
    const std::size_t bytes = std::size_t{ 1 } * task.length * task.element_bytes();
    const line_plan* const known = d_model.fastest_known(task);
    if (known != nullptr && d_block_threads == 0) {
        entry->second = line_choice{ task, *known, d_model.cycles(task, *known) };
    } else if (bytes <= limits().shared_bytes_per_block &&
               has_butterflies(limits(), task.length)) {
        search full(*this, task, true);
        for (line_choice& candidate : shortlist(*this, task)) {
            for (const radix_list& radices : orders(task, candidate.plan.radices)) {
                candidate.plan.radices = radices;
                full.try_tiles(candidate.plan);
            }
        }
        entry->second = full.best();
    }
    if (!entry->second && d_block_threads != 0) {
        entry->second = line_planner(d_model).choose(task);
        if (entry->second) {
            entry->second->cycles *= last_resort;
        }
    }
    return entry->second;
}

} // namespace gr::gpufft::plan
