// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/route/cluster.h"

#include "kernels/cluster_counter.h"
#include "plan/cost/resources.h"
#include "plan/factors.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace gr::gpufft::plan {

namespace {

/// A cluster competes with two passes that chaining will mostly speed up by this much.
constexpr double chain_gain = 1.25;
/// Mirrored rows are not read one after another, so their chain cannot discard them.
constexpr double mirrored_chain_gain = 1.15;
/// In 32-bit words. Fewer only add exchanges, and more spill.
constexpr int least_words_per_thread = 24;
constexpr int most_words_per_thread = 72;
constexpr int least_threads = 96;

/// One way to divide a job: both passes have blocks of the same size.
struct division {
    int blocks = 1;
    std::vector<std::size_t> split;
    int threads = 0;

    /// The lines in a block are a share of the other factor.
    int lines(std::size_t pass) const
    {
        return static_cast<int>(split[1 - pass]) / blocks;
    }
};

std::vector<division> divisions(const device::limits& limits, const axis_job& job)
{
    const std::size_t words = job.length * (job.is_double ? 4 : 2);
    const std::size_t rows_together = job.untangled ? 2 : 1;
    std::vector<division> found;
    for (std::size_t blocks = 2;
         blocks <= static_cast<std::size_t>(limits.cluster_blocks);
         ++blocks) {
        if (job.length % (blocks * blocks) != 0 ||
            4 * words / blocks > limits.shared_bytes_per_block) {
            continue;
        }
        const auto block_words = static_cast<int>(words / blocks);
        const int least = std::max(least_threads, block_words / most_words_per_thread);
        const int most =
            std::min(limits.threads_per_block, block_words / least_words_per_thread);
        for (const std::size_t rows : divisors(job.length / blocks)) {
            if (rows % (blocks * rows_together) != 0 ||
                job.length / job.run() % rows != 0) {
                continue;
            }
            division next{ static_cast<int>(blocks), { rows, job.length / rows } };
            const int step = std::lcm(next.lines(0), next.lines(1));
            for (next.threads = step; next.threads <= most; next.threads += step) {
                if (next.threads >= least) {
                    found.push_back(next);
                }
            }
        }
    }
    return found;
}

/// A cluster's time over that of its passes, fitted to 250 plans on an H200. Other blocks
/// hide its waiting, and the runs that it sends should be long and whole.
double handover_factor(const line_choice& columns)
{
    const int run = columns.plan.lines * columns.task.element_bytes();
    return std::exp(0.61 / columns.plan.resident_blocks + 11.3 / run +
                    (run % 128 != 0 ? 0.07 : 0) + (run % 32 != 0 ? 0.16 : 0));
}

/// A block's lines, in either pass, also hold all that it is sent.
std::size_t shared_bytes(const line_choice& pass)
{
    const int line =
        std::max(shared_elements_bound(pass.task, pass.plan), pass.task.length);
    return std::size_t{ 1 } * line * pass.plan.lines * pass.task.element_bytes() +
           kernels::cluster_counter_bytes;
}

std::optional<route> route_for(const line_planner& lines,
                               const std::vector<line_task>& tasks,
                               const division& shape,
                               int resident_blocks)
{
    route found{ method::mixed_radix, product(shape.split), shape.split, {} };
    found.cluster_blocks = shape.blocks;
    for (std::size_t pass = 0; pass < tasks.size(); ++pass) {
        const line_task& task = tasks[pass];
        const line_plan tile{ {},
                              shape.threads / shape.lines(pass),
                              shape.lines(pass),
                              resident_blocks,
                              false,
                              task.out.staged == staging::required };
        const auto choice = lines.complete(task, tile);
        if (!choice ||
            blocks_that_share(lines.limits(), shared_bytes(*choice)) < resident_blocks) {
            return std::nullopt;
        }
        found.passes.push_back(*choice);
        found.cycles += choice->cycles * static_cast<double>(found.length);
    }
    found.cycles *= (tasks.back().mirrored ? mirrored_chain_gain : chain_gain) *
                    handover_factor(found.passes.front());
    return found;
}

} // namespace

std::optional<route> cluster_route(const line_planner& lines, const axis_job& job)
{
    std::optional<route> best;
    if (job.inner != 1) {
        return best;
    }
    for (const division& shape : divisions(lines.limits(), job)) {
        auto tasks = tasks_of(job, method::mixed_radix, shape.split);
        tasks.front().out.sixteenths = tasks.back().in.sixteenths = 0;

        // Both passes share a register cap. A thread wants about twice its data's room.
        const int block_words = tasks.front().element_bytes() / 4 *
                                static_cast<int>(job.length) / shape.blocks;
        const int fitting =
            std::max(1, lines.limits().registers_per_processor / (2 * block_words));
        for (const int resident : { fitting, fitting + 1 }) {
            keep_cheaper(best, route_for(lines, tasks, shape, resident));
        }
    }
    return best;
}

} // namespace gr::gpufft::plan
