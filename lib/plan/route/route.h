// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/line/line_planner.h"
#include "plan/route/axis_job.h"

#include <cstddef>
#include <optional>
#include <vector>

namespace gr::gpufft::plan {

/// How an axis is transformed.
struct route {
    plan::method method = plan::method::mixed_radix;
    std::size_t length = 1; ///< Of the transforms that run: a convolution's is padded.
    /// The length's factors: one if it fits a block, else columns first and rows last.
    std::vector<std::size_t> split;
    /// One for each factor. A convolution then goes back through the columns.
    std::vector<line_choice> passes;
    double cycles = 0; ///< Of one processor, per sequence, as predicted.
    /// Above 1, so many blocks take a sequence through both passes: see
    /// kernels/cluster.h.
    int cluster_blocks = 1;

    /// Whether a pass takes its factor by kernels::bluestein_core.
    bool pads(std::size_t pass) const
    {
        return pass < split.size() &&
               static_cast<std::size_t>(passes[pass].task.length) != split[pass];
    }
};

/// Chooses the algorithm, the padded length and the split that cost least.
class route_planner
{
public:
    /// Planning time grows with the splits that are tried for each length.
    explicit route_planner(const cost_model& model,
                           std::size_t splits_tried = 8,
                           int block_threads = 0)
        : d_lines(model, block_threads), d_splits_tried(splits_tried)
    {}

    /// Empty only for a spectrum that one kernel cannot do, or axes that two cannot.
    std::optional<route> transform(const axis_job& job);

    /// Transforms of exactly this length, if it has no large prime factor.
    std::optional<route> exact(const axis_job& job, method how, std::size_t length);

    /// A convolution of at least this length, if the job can have one.
    std::optional<route> padded(const axis_job& job, method how, std::size_t least);

    const cost_model& model() const { return d_lines.model(); }
    const device::limits& limits() const { return d_lines.limits(); }

private:
    /// Transforms of this length, whole or split.
    std::optional<route> factored(const axis_job& job, method how, std::size_t length);

    /// What may do better than one convolution for a length with a large prime factor.
    std::optional<route> with_large_primes(const axis_job& job);

    /// One pass of a split.
    std::optional<line_choice> pass_for(const line_task& task);

    std::optional<route>
    with_split(const axis_job& job, method how, const std::vector<std::size_t>& split);

    line_planner d_lines;
    std::size_t d_splits_tried;
};

/// Keeps the cheaper of two routes.
void keep_cheaper(std::optional<route>& best, std::optional<route> other);

} // namespace gr::gpufft::plan
