// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/line/line_planner.h"

#include "plan/cost/resources.h"
#include "plan/factors.h"
#include "plan/keep_lowest.h"
#include "plan/request/algorithms.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

constexpr int max_radix =
    36; // Larger ones were measured, and did not repay their registers.
constexpr int max_elements_per_thread = 48;
constexpr std::size_t shapes_tried = 32;
constexpr std::size_t shortlist_size = 5;
constexpr int max_tile_threads = 512; // Unless a line or a coalesced tile needs more.

using radix_list = std::vector<int>;

/// Every falling list of 'passes' radices, none above 'most', whose product is 'length'.
void add_factorings(
    int length, int passes, int most, radix_list& chosen, std::vector<radix_list>& found)
{
    if (passes == 0) {
        if (length == 1) {
            found.push_back(chosen);
        }
        return;
    }
    for (int radix = std::min(most, length); radix > 1; --radix) {
        if (length % radix == 0) {
            chosen.push_back(radix);
            add_factorings(length / radix, passes - 1, radix, chosen, found);
            chosen.pop_back();
        }
    }
}

/// Those with the fewest passes, or one more.
std::vector<radix_list> factorings(const line_task& task)
{
    if (task.length == 1) {
        return { { 1 } };
    }
    if (task.only_radix != 0) {
        radix_list radices;
        for (int left = task.length; left > 1; left /= task.only_radix) {
            if (left % task.only_radix != 0) {
                return {};
            }
            radices.push_back(task.only_radix);
        }
        return { radices };
    }
    std::vector<radix_list> found;
    radix_list chosen;
    bool enough = false;
    for (int passes = 1; !enough; ++passes) {
        enough = !found.empty();
        add_factorings(task.length, passes, max_radix, chosen, found);
    }
    return found;
}

/// Teams that leave no thread idle in at least one pass.
std::vector<int> team_sizes(const line_task& task, const radix_list& radices)
{
    std::vector<int> teams;
    for (const int radix : radices) {
        for (int rounds = 1; rounds * radix <= max_elements_per_thread; ++rounds) {
            teams.push_back((task.length / radix + rounds - 1) / rounds);
        }
    }
    std::sort(teams.begin(), teams.end());
    teams.erase(std::unique(teams.begin(), teams.end()), teams.end());
    return teams;
}

/// Only the first and last radices touch memory, so the order of the rest is left alone.
std::vector<radix_list> orders(const radix_list& falling)
{
    std::vector<radix_list> found{ falling, { falling.rbegin(), falling.rend() } };
    if (falling.size() > 2) {
        found.push_back(falling);
        std::swap(found.back()[1], found.back().back());
    }
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

/// Keeps the cheapest of the plans that it is shown.
class search
{
public:
    /// One that is not thorough tries only enough tiles to judge the radices and team.
    search(const cost_model& model, const line_task& task, bool thorough)
        : d_model(model), d_task(task), d_thorough(thorough)
    {}

    void try_tiles(line_plan plan)
    {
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
        if (plan.team < 8 && d_task.in.staged == staging::allowed) {
            plan.staged_in = plan.staged_out = true;
            try_register_caps(plan);
        }
        plan.staged_in = d_task.in.staged == staging::required;
        plan.staged_out = d_task.out.staged == staging::required;
        return try_register_caps(plan);
    }

    bool try_register_caps(line_plan& plan)
    {
        const int needed = registers_needed(d_task, plan);
        plan.resident_blocks = 0;
        for (const int spare : { 32, 0, 8, 16, 56 }) {
            const int blocks =
                blocks_that_fit(d_model.limits(), d_task, plan, needed + spare);
            if (blocks != 0 && blocks != plan.resident_blocks) {
                plan.resident_blocks = blocks;
                const double cycles = d_model.cycles(d_task, plan);
                if (!d_best || cycles < d_best->cycles) {
                    d_best = line_choice{ d_task, plan, cycles };
                }
            }
            if (spare == 0 && (blocks == 0 || !d_thorough)) {
                break;
            }
        }
        return plan.resident_blocks != 0;
    }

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
std::vector<line_choice> shortlist(const cost_model& model, const line_task& task)
{
    std::vector<line_plan> shapes;
    for (const radix_list& radices : factorings(task)) {
        for (const int team : team_sizes(task, radices)) {
            const line_plan plan{ radices, team, task.mirrored ? 2 : 1 };
            const int registers = registers_needed(task, plan);
            if (elements_per_thread(task.length, radices, team) <=
                    max_elements_per_thread &&
                blocks_that_fit(model.limits(), task, plan, registers) > 0) {
                shapes.push_back(plan);
            }
        }
    }
    keep_lowest(
        shapes, shapes_tried, [&](const auto& plan) { return rough_work(task, plan); });

    std::vector<line_choice> found;
    for (const line_plan& shape : shapes) {
        search quick(model, task, false);
        quick.try_tiles(shape);
        if (const auto& best = quick.best()) {
            found.push_back(*best);
        }
    }
    keep_lowest(found, shortlist_size, [](const auto& choice) { return choice.cycles; });
    return found;
}

} // namespace

std::optional<line_choice> line_planner::complete(const line_task& task,
                                                  line_plan tile) const
{
    std::optional<line_choice> best;
    for (const radix_list& falling : factorings(task)) {
        // With no exchange a thread cannot change seats, so it must hold a whole line.
        if (falling.size() == 1 && tile.team > 1) {
            continue;
        }
        for (const radix_list& radices : orders(falling)) {
            tile.radices = radices;
            const int registers = registers_needed(task, tile);
            if (elements_per_thread(task.length, radices, tile.team) >
                    max_elements_per_thread ||
                blocks_that_fit(limits(), task, tile, registers) < tile.resident_blocks) {
                continue;
            }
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
    if (const line_plan* known = d_model.fastest_known(task)) {
        entry->second = line_choice{ task, *known, d_model.cycles(task, *known) };
    } else if (bytes <= limits().shared_bytes_per_block &&
               largest_prime_factor(task.length) <= max_prime_radix) {
        search full(d_model, task, true);
        for (line_choice& candidate : shortlist(d_model, task)) {
            for (const radix_list& radices : orders(candidate.plan.radices)) {
                candidate.plan.radices = radices;
                full.try_tiles(candidate.plan);
            }
        }
        entry->second = full.best();
    }
    return entry->second;
}

} // namespace gr::gpufft::plan
