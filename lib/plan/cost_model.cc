// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/cost_model.h"

#include "kernels/arguments.h"
#include "plan/resources.h"

#include <algorithm>
#include <cmath>

namespace gr::gpufft::plan {

namespace {

enum weight {
    memory_byte,
    narrow_column_load,
    narrow_column_store,
    ragged_column,
    narrow_row,
    operation,
    double_operation,
    thread_overhead,
    wavefront,
    latency,
    pass_latency,
    serial_operation,
    overlap,
    overlap_per_block,
    crowding,
    weight_count
};

} // namespace

cost_model::cost_model(device::limits limits)
    : cost_model(std::move(limits),
                 { 0.075,
                   0.3,
                   0.4,
                   0.15,
                   0.05,
                   1.15,
                   1.8,
                   60,
                   1.1,
                   1200,
                   100,
                   1.5,
                   1.6,
                   0.9,
                   0.02 })
{}

cost_model::cost_model(device::limits limits, std::vector<double> weights)
    : d_limits(std::move(limits)), d_weights(std::move(weights))
{}

double cost_model::cycles(const line_task& task, const line_plan& plan) const
{
    const auto& w = d_weights;
    const double length = task.length;
    const int warp = d_limits.warp_size;
    const double padded =
        double((plan.threads() + warp - 1) / warp * warp) / plan.threads();
    const double move = task.element_bytes() / 128.0;
    double flops = 0, moves = 0, fronts = 0;
    for (std::size_t i = 0; i < plan.radices.size(); ++i) {
        const int radix = plan.radices[i];
        const int count = task.length / radix;
        int busy = (count + plan.team - 1) / plan.team * plan.team;
        if (plan.team >= 2 * warp)
            busy = std::min(busy, count + warp / 2);
        const double share = busy * padded / length * task.transforms;
        const int rows = i ? kernels::twiddle_rows(radix) : 0;
        flops += share *
                 (butterfly_operations(radix) + (i ? 4 * (2 * (radix - 1) - rows) : 0));
        const int exchanged = radix * ((i > 0) + (i + 1 < plan.radices.size()));
        moves += share * (2 * radix + rows + 4);
        fronts += share * (exchanged + rows) * move;
    }
    flops += 4 * task.look_ups;
    const int staged = plan.staged_in + plan.staged_out;
    moves += task.look_ups + staged * (plan.team < 32 ? 10 : 3) +
             w[thread_overhead] * plan.team * padded / length;
    fronts += (task.look_ups + 2 * staged + (task.permuted ? 5 : 0)) * move;
    double memory = 0;
    for (const bool store : { false, true }) {
        const line_access& side = store ? task.out : task.in;
        const double bytes = side.sample_bytes * side.sixteenths / 16.0;
        const int lanes = task.mirrored && store ? plan.lines / 2 : plan.lines;
        double penalty = 0, segment = 256;
        if (side.columns > lanes) {
            segment = lanes * side.sample_bytes;
            penalty = w[store ? narrow_column_store : narrow_column_load] * 32 / segment *
                      std::max(1.0, 32 / segment);
            if (int(segment) % 32 || side.columns * side.sample_bytes % 32)
                penalty += w[ragged_column] * 64 / segment;
        } else if (side.columns == 0 && !(store ? plan.staged_out : plan.staged_in)) {
            segment = std::min(plan.team, 32) * side.sample_bytes;
            penalty = w[narrow_row] * std::pow(32 / segment, 2);
        }
        memory += bytes * (1 + penalty) * w[memory_byte];
        fronts += bytes / std::min(segment, 128.0);
    }
    const double issue =
        (flops * (task.is_double ? w[double_operation] : 1) + moves) * w[operation] / 128;
    const double waiting =
        ((w[latency] + w[pass_latency] * plan.radices.size() * task.transforms) /
             (length * plan.lines) +
         w[serial_operation] * issue * 128 / (plan.threads() * padded)) /
        plan.resident_blocks;
    const double p =
        w[overlap] + w[overlap_per_block] * std::log2(std::min(plan.resident_blocks, 8));
    const double spare =
        registers_available(d_limits, plan.threads(), plan.resident_blocks) -
        registers_needed(task, plan);
    return std::pow(std::pow(memory, p) + std::pow(issue, p) +
                        std::pow(fronts * w[wavefront], p) + std::pow(waiting, p),
                    1 / p) *
           (1 + w[crowding] * std::exp(-spare / 8) * 3);
}

} // namespace gr::gpufft::plan
