// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/launch/chain.h"

#include "plan/factors.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

constexpr std::size_t most_links = 3;
constexpr std::size_t piece_bytes = 1 << 20;
/// Input and output stream through the cache too. Intermediates that took twice this
/// share were measured to be evicted before they were read.
constexpr std::size_t cache_divisor = 8;
/// A frame may take a little more where it leaves the cache as soon as it is read.
constexpr std::size_t discarding_divisor = 6;
/// With less, blocks start before their input is finished, and wait.
constexpr std::size_t least_bytes_per_processor = 42 << 10;

// Measured on an H100 and an H200.
constexpr double cache_gain = 1.6; ///< How much faster memory seems to a chain.
constexpr double waiting_cost = 1.22;
constexpr double threads_for_a_ticket = 10; ///< The work of so many.
constexpr double discard_gain = 1.1;
/// Of a frame beyond cache_divisor's share; with three links, of one beyond a piece.
constexpr double crowding_cost = 1.2;
/// The cache's rate of requests bounds a chain, so short runs cost it more.
constexpr double narrow_store_cost = 3;

/// Blocks no larger than this are the likeliest to match, and to fit a processor twice.
constexpr int small_block = 256;
/// Few, since this search comes on top of the usual one.
constexpr std::size_t splits_tried = 4;

bool is_pass(const launch& given) { return !given.choice.plan.radices.empty(); }

/// The threads that every pass can be widened to, or 0.
int common_threads(const program& whole)
{
    int most = 0;
    for (const launch& pass : whole.launches) {
        most = std::max(most, pass.kernel.threads);
    }
    const bool possible = std::all_of(
        whole.launches.begin(), whole.launches.end(), [&](const launch& pass) {
            return is_pass(pass) && most % pass.kernel.threads == 0;
        });
    return possible ? most : 0;
}

std::size_t frame_bytes(const program& whole)
{
    std::size_t most = 0;
    for (const region_ptr& memory : whole.regions()) {
        most = std::max(most, memory->kind == region::kind::scratch ? memory->bytes : 0);
    }
    return most;
}

/// How a chain cuts a slice into pieces.
struct schedule {
    std::size_t most_frames;
    std::size_t most_lag;

    std::size_t frames(const slice& now) const
    {
        return std::min(most_frames, now.units);
    }
    std::size_t pieces(const slice& now) const
    {
        return divide_up(now.units, frames(now));
    }
    std::size_t lag(const slice& now) const { return std::min(most_lag, pieces(now)); }
};

launch joined(const std::vector<launch>& passes, schedule cuts)
{
    // Every block draws a ticket, so that counter has a cache line to itself.
    constexpr std::size_t ticket_words = 32;
    const std::size_t count = passes.size();
    device::kernel_spec all = passes.front().kernel;
    all.shared_bytes = sizeof(unsigned); // For the ticket.
    std::vector<stage> links;
    measure per_round = [](const slice&) { return 0; };
    for (const launch& pass : passes) {
        const measure lines = [cuts, each = pass.lines_per_unit](const slice& now) {
            return cuts.frames(now) * each;
        };
        const measure blocks = [lines, each = pass.lines_per_block](const slice& now) {
            return divide_up(lines(now), each);
        };
        links.push_back(nest("link", pass.whole()).owning({ lines, blocks }));
        per_round = [=](const slice& now) { return per_round(now) + blocks(now); };
        all.resident_blocks = std::min(all.resident_blocks, pass.kernel.resident_blocks);
        all.shared_bytes = std::max(all.shared_bytes, pass.kernel.shared_bytes);
    }
    const auto counters = scratch(sizeof(unsigned), [=](const slice& now) {
        return ticket_words + count * cuts.pieces(now);
    });
    counters->kind = region::kind::counters;
    const stage kernel =
        nest("chain_kernel", links)
            .owning({ argument(counters),
                      { counters, ticket_words * sizeof(unsigned) },
                      per_round,
                      measure([=](const slice& now) { return cuts.pieces(now); }),
                      measure([=](const slice& now) { return cuts.lag(now); }),
                      passes.back().spent,
                      passes.back().spent_line_bytes });
    launch chain("chain.h", kernel, all.threads, all.resident_blocks, all.shared_bytes);
    chain.blocks = [=](const slice& now) {
        return (cuts.pieces(now) + (count - 1) * cuts.lag(now)) * per_round(now);
    };
    return chain;
}

bool fits_cache(const program& whole, const device::limits& limits, bool discards)
{
    const std::size_t passes = whole.launches.size();
    const std::size_t usable = limits.cache_bytes / cache_divisor;
    const std::size_t most_frame_bytes =
        discards ? limits.cache_bytes / discarding_divisor : usable / passes;
    // With so few passes no scratch buffer serves two axes, whose frames could collide.
    return passes >= 2 && passes <= most_links &&
           usable >= least_bytes_per_processor * limits.processors &&
           frame_bytes(whole) <= most_frame_bytes;
}

/// Per frame, for launches that are all passes. A chain's share one register cap.
double cycles_of(const std::vector<launch>& passes,
                 const cost_model& model,
                 std::optional<int> resident_blocks = {})
{
    double cycles = 0;
    for (const launch& pass : passes) {
        const line_task& task = pass.choice.task;
        line_plan plan = pass.choice.plan;
        plan.resident_blocks = resident_blocks.value_or(plan.resident_blocks);
        const std::size_t elements =
            pass.lines_per_unit * task.length * (task.mirrored ? 2 : 1);
        cycles += model.cycles(task, plan) * static_cast<double>(elements);
    }
    return cycles;
}

/// With its cycles.
std::optional<std::pair<program, double>>
chained(const program_builder& build, route_planner& routes, const cost_model& model)
{
    const device::limits& limits = routes.limits();
    const program apart = build(routes, 0);
    const bool discards = apart.launches.back().spent != nullptr;
    if (!fits_cache(apart, limits, discards) || common_threads(apart) == 0) {
        return std::nullopt;
    }
    program whole = build(routes, common_threads(apart));
    const std::size_t frames = std::max<std::size_t>(1, piece_bytes / frame_bytes(whole));
    const std::size_t piece = frames * frame_bytes(whole);
    const std::size_t usable = limits.cache_bytes / cache_divisor;
    const std::size_t ahead = 2 * usable / whole.launches.size();
    const std::size_t lag = std::max<std::size_t>((ahead + piece / 2) / piece, 1);
    const launch chain = joined(whole.launches, { frames, lag });
    // A processor with one block would idle while that block checks on the others.
    if (chain.kernel.resident_blocks < 2 ||
        chain.kernel.shared_bytes > limits.shared_bytes_per_block) {
        return std::nullopt;
    }
    const bool is_crowded = piece > (whole.launches.size() > 2 ? piece_bytes : usable);
    const double cycles =
        cycles_of(whole.launches, model, chain.kernel.resident_blocks) * waiting_cost *
        (1 + threads_for_a_ticket / chain.kernel.threads) *
        (is_crowded ? crowding_cost : 1) / (discards ? discard_gain : 1);
    whole.launches = { chain };
    whole.description += ", chained in one launch";
    return std::pair(std::move(whole), cycles);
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
    const bool may_discard = best.launches.size() == 2;
    if (!fits_cache(best, routes.limits(), may_discard) ||
        !std::all_of(best.launches.begin(), best.launches.end(), is_pass)) {
        return best;
    }
    device::limits cached = routes.limits();
    cached.memory_bytes_per_cycle *= cache_gain;
    cached.threads_per_block = small_block;
    cached.cluster_blocks = 1;
    tuning fitted = routes.model().tuning();
    fitted.others.narrow_column_store *= narrow_store_cost;
    const cost_model cached_model(cached, fitted);
    route_planner cached_routes(cached_model, splits_tried);

    double least = cycles_of(best.launches, routes.model());
    const auto consider = [&](route_planner& planner) {
        if (auto whole = chained(build, planner, cached_model);
            whole && whole->second < least) {
            std::tie(best, least) = std::move(*whole);
        }
    };
    consider(cached_routes);
    consider(routes);
    // The best passes seldom have blocks that match.
    for (const int threads : { 128, 192, 256 }) {
        route_planner matching(cached_model, splits_tried, threads);
        consider(matching);
    }
    return best;
}

} // namespace gr::gpufft::plan
