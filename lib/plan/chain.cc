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

/// The threads that every step can be widened to, or 0.
int common_threads(const program& whole)
{
    int most = 0;
    for (const step& pass : whole.steps) {
        most = std::max(most, pass.kernel.threads);
    }
    const bool possible =
        std::all_of(whole.steps.begin(), whole.steps.end(), [&](const step& pass) {
            return !pass.choice.plan.radices.empty() && most % pass.kernel.threads == 0;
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
    all.header = "chain.h";
    all.type = instance("chain_kernel", all.type);
    return all;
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

program chained_if_possible(const std::function<program(int threads)>& build,
                            const device::limits& limits)
{
    program apart = build(0);
    const std::size_t passes = apart.steps.size();
    const std::size_t frame_bytes =
        *std::max_element(apart.scratch_bytes.begin(), apart.scratch_bytes.end());
    const std::size_t cache_bytes = limits.chain_cache_bytes / cache_divisor;
    // With so few passes no scratch buffer serves two axes, whose frames could collide.
    if (passes < 2 || passes > kernels::max_chain_links ||
        cache_bytes < least_bytes_per_processor * limits.processors ||
        frame_bytes * passes > cache_bytes || common_threads(apart) == 0) {
        return apart;
    }
    program whole = build(common_threads(apart));
    chain linked{ joined(whole.steps),
                  std::max<std::size_t>(1, slice_bytes / frame_bytes) };
    // A processor with one block would idle while that block checks on the others.
    if (linked.kernel.resident_blocks < 2 ||
        linked.kernel.shared_bytes > limits.shared_bytes_per_block) {
        return apart;
    }
    linked.lag = divide_up(2 * cache_bytes / passes, linked.slice_frames * frame_bytes);
    whole.chain = linked;
    whole.description += ", chained in one launch";
    return whole;
}

} // namespace gr::gpufft::plan
