// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/chain.h"

#include "plan/factors.h"
#include "plan/type_name.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

constexpr std::size_t slice_bytes = 1 << 20;
/// Input and output stream through the cache too. Intermediates that took twice this
/// share were measured to be evicted before they were read.
constexpr std::size_t cache_divisor = 7;
/// With less, blocks start before their input is finished, and wait.
constexpr std::size_t least_bytes_per_processor = 48 << 10;
/// Measured: how much faster memory seems to a chain, and what its tickets and its
/// waiting cost.
constexpr double cache_gain = 1.6;
constexpr double waiting_cost = 1.34;
/// Blocks no larger than this are the likeliest to match, and to fit a processor twice.
constexpr int small_block = 256;
/// Few, since this search comes on top of the usual one.
constexpr std::size_t splits_tried = 4;

bool is_pass(const step& given) { return !given.choice.plan.radices.empty(); }

/// The threads that every step can be widened to, or 0.
int common_threads(const program& whole)
{
    int most = 0;
    for (const step& pass : whole.steps) {
        most = std::max(most, pass.kernel.threads);
    }
    const bool possible =
        std::all_of(whole.steps.begin(), whole.steps.end(), [&](const step& pass) {
            return is_pass(pass) && most % pass.kernel.threads == 0;
        });
    return possible ? most : 0;
}

device::kernel_spec joined(const std::vector<step>& steps)
{
    device::kernel_spec all = steps.front().kernel;
    for (auto pass = steps.begin() + 1; pass != steps.end(); ++pass) {
        all.type += ", " + pass->kernel.type;
        all.resident_blocks = std::min(all.resident_blocks, pass->kernel.resident_blocks);
        all.shared_bytes = std::max(all.shared_bytes, pass->kernel.shared_bytes);
    }
    all.shared_bytes = std::max(all.shared_bytes, sizeof(unsigned)); // For the ticket.
    all.header = "chain.h";
    all.type = instance("chain_kernel", all.type);
    return all;
}

std::size_t frame_bytes(const program& whole)
{
    return *std::max_element(whole.scratch_bytes.begin(), whole.scratch_bytes.end());
}

bool fits_cache(const program& whole, const device::limits& limits)
{
    const std::size_t passes = whole.steps.size();
    const std::size_t usable = limits.cache_bytes / cache_divisor;
    // With so few passes no scratch buffer serves two axes, whose frames could collide.
    return passes >= 2 && passes <= kernels::max_chain_links &&
           usable >= least_bytes_per_processor * limits.processors &&
           frame_bytes(whole) * passes <= usable;
}

std::optional<program> chained(const program_builder& build, route_planner& routes)
{
    const device::limits& limits = routes.limits();
    const program apart = build(routes, 0);
    if (!fits_cache(apart, limits) || common_threads(apart) == 0) {
        return std::nullopt;
    }
    program whole = build(routes, common_threads(apart));
    chain linked{ joined(whole.steps),
                  std::max<std::size_t>(1, slice_bytes / frame_bytes(whole)) };
    // A processor with one block would idle while that block checks on the others.
    if (linked.kernel.resident_blocks < 2 ||
        linked.kernel.shared_bytes > limits.shared_bytes_per_block) {
        return std::nullopt;
    }
    linked.lag = divide_up(2 * (limits.cache_bytes / cache_divisor) / whole.steps.size(),
                           linked.slice_frames * frame_bytes(whole));
    whole.chain = linked;
    whole.description += ", chained in one launch";
    return whole;
}

/// Per frame, for a program whose steps are all passes.
double cycles_of(const program& whole, const cost_model& model)
{
    double cycles = 0;
    for (const step& pass : whole.steps) {
        const line_task& task = pass.choice.task;
        line_plan plan = pass.choice.plan;
        if (whole.chain) {
            plan.resident_blocks = whole.chain->kernel.resident_blocks;
        }
        const std::size_t elements =
            pass.lines_per_frame * task.length * (task.mirrored ? 2 : 1);
        cycles += model.cycles(task, plan) * static_cast<double>(elements);
    }
    return cycles;
}

} // namespace

route widened(route way, int threads)
{
    for (line_choice& pass : way.passes) {
        const int factor = std::max(1, threads / pass.plan.threads());
        pass.plan.lines *= factor;
        pass.plan.resident_blocks = std::max(1, pass.plan.resident_blocks / factor);
    }
    return way;
}

program chained_if_faster(const program_builder& build, route_planner& routes)
{
    program best = build(routes, 0);
    if (!fits_cache(best, routes.limits()) ||
        !std::all_of(best.steps.begin(), best.steps.end(), is_pass)) {
        return best;
    }
    device::limits cached = routes.limits();
    cached.memory_bytes_per_cycle *= cache_gain;
    cached.threads_per_block = small_block;
    cached.cluster_blocks = 1;
    const cost_model cached_model(cached);
    route_planner cached_routes(cached_model, splits_tried);

    double least = cycles_of(best, cost_model(routes.limits()));
    for (route_planner* planner : { &cached_routes, &routes }) {
        if (auto whole = chained(build, *planner)) {
            const double cycles = waiting_cost * cycles_of(*whole, cached_model);
            if (cycles < least) {
                least = cycles;
                best = std::move(*whole);
            }
        }
    }
    return best;
}

} // namespace gr::gpufft::plan
