// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/cost/cost_model.h"

#include "kernels/primes.h"
#include "kernels/twiddle_rows.h"
#include "plan/cost/resources.h"

#include <algorithm>
#include <cmath>

namespace gr::gpufft::plan {

namespace {

constexpr double lanes = 128;          // Instructions that a processor issues per cycle.
constexpr double bank_row_bytes = 128; // That the load/store unit moves per cycle.
constexpr int sector_bytes = 32;
constexpr int cache_line_bytes = 128;
/// Measured: a processor starts no more than one block in so many cycles.
constexpr double block_start_cycles = 140;

/// Counts one plan's work per element.
class estimate
{
public:
    estimate(const device::limits& limits,
             const weights& fitted,
             const line_task& task,
             const line_plan& plan)
        : d_limits(limits),
          d_w(fitted),
          d_task(task),
          d_plan(plan),
          d_warps((plan.threads() + limits.warp_size - 1) / limits.warp_size),
          d_lanes_per_thread(1.0 * d_warps * limits.warp_size / plan.threads()),
          d_shared_share(1.0 * shared_elements_bound(task, plan) * plan.lines *
                         plan.resident_blocks * task.element_bytes() /
                         static_cast<double>(limits.shared_bytes_per_processor))
    {
        int done = 1;
        for (std::size_t pass = 0; pass < plan.radices.size(); ++pass) {
            count_pass(pass, done > task.inner_at(done));
            done *= plan.radices[pass];
        }
        count_stages();
        count_memory(task.in, plan.staged_in, false);
        count_memory(task.out, plan.staged_out, true);
    }

    double cycles() const
    {
        const double blocks = d_plan.resident_blocks;
        const double instructions =
            d_arithmetic * (d_task.is_double ? d_w.double_operation : 1) + d_moves;
        const double per_thread =
            instructions * d_task.length / (d_plan.team * d_lanes_per_thread);
        const double issue = instructions * d_w.instruction / lanes *
                             (1 + d_w.few_warps / (d_warps * blocks)) *
                             (1 + d_w.long_code * per_thread / 4000);
        const double waiting =
            (d_w.memory_latency + d_latency + d_w.serial_instruction * per_thread) /
            (blocks * d_plan.lines * d_task.length);
        const double power =
            1 + d_w.overlap + d_w.overlap_per_block * std::log2(std::min(blocks, 8.0));
        const double starting = block_start_cycles / (d_plan.lines * d_task.length);
        // Memory is busiest when small blocks ask for a little at a time.
        const double bursts =
            d_w.large_block * std::log2(d_warps) + d_w.large_share * d_held / 32;
        // Loads in flight wait in what shared memory leaves of the cache.
        const double crowding = d_w.small_cache * std::pow(d_shared_share, 4);
        const double memory = d_memory * (1 + bursts + crowding);
        double sum = 0;
        for (const double part :
             { memory, issue, load_store_cycles(), waiting, starting }) {
            sum += std::pow(part, power);
        }
        const double held =
            1.0 * d_task.length / d_plan.team * d_task.element_bytes() / 256;
        return std::pow(sum, 1 / power) * spill_factor() *
                   (1 + d_w.long_thread * held * held) +
               d_slower_memory;
    }

private:
    void count_pass(std::size_t pass, bool is_twiddled)
    {
        const int radix = d_plan.radices[pass];
        const int butterflies = d_task.length / radix;
        const int team = d_plan.team;
        const int slots = (butterflies + team - 1) / team * team;
        // A warp that has no butterfly in the last round skips it.
        const int warp = d_limits.warp_size;
        const int busy =
            team >= 2 * warp ? std::min(slots, butterflies + warp / 2) : slots;
        const double share =
            busy * d_lanes_per_thread / d_task.length * d_task.transforms;

        const int loaded = is_twiddled ? kernels::twiddle_rows(radix) : 0;
        const int products = is_twiddled ? 2 * (radix - 1) - loaded : 0;
        const int exchanges =
            (pass > 0 ? 1 : 0) + (pass + 1 < d_plan.radices.size() ? 1 : 0);
        const bool is_real = (pass == 0 && d_task.in.is_real) ||
                             (pass + 1 == d_plan.radices.size() && d_task.out.is_real);
        const double kept = is_real ? 1 - std::min(d_w.real_saving, 0.9) : 1;
        d_arithmetic += share * (kept * butterfly_operations(radix) + 4 * products);
        d_held = std::max(d_held, slots / team * radix);
        d_moves += share * (2 * radix + loaded + 4);
        d_ragged_passes += slots != butterflies && slots > team ? 1 : 0;
        d_shared_accesses += share * radix * exchanges;
        d_table_accesses += share * loaded;
        d_latency +=
            d_task.transforms *
            (d_w.pass_latency + d_w.barrier_latency * d_warps +
             (slots != butterflies ? d_w.partial_round_latency : 0) +
             (is_twiddled ? d_w.table_latency * d_shared_share * d_shared_share : 0));
    }

    int stagings() const
    {
        return (d_plan.staged_in ? 1 : 0) + (d_plan.staged_out ? 1 : 0);
    }

    void count_stages()
    {
        const int staged = stagings();
        d_arithmetic += 4 * d_task.look_ups;
        d_moves += d_task.look_ups + staged * d_w.staging_overhead +
                   d_w.thread_overhead * d_plan.team * d_lanes_per_thread / d_task.length;
        if (d_task.tangled && d_plan.staged_in) {
            d_moves += d_w.tangled_staging;
        }
        if (d_task.out.staged == staging::required && !d_task.permuted) {
            d_moves += d_w.untangling;
            d_latency += d_w.untangling_latency * d_task.length / d_plan.team;
        }
        d_table_accesses += d_task.look_ups;
        d_shared_accesses += 2 * staged + d_w.counted_conflicts * d_plan.conflicts +
                             (d_task.permuted ? d_w.permutation_conflicts : 0);
    }

    /// Memory serves whole sectors, and long runs of them best. What short runs lose is
    /// lost on the way to the cache, so it does not depend on the memory's rate.
    void count_memory(const line_access& side, bool staged, bool store)
    {
        const int abreast = d_task.mirrored && store ? d_plan.lines / 2 : d_plan.lines;
        int run = static_cast<int>(bank_row_bytes);
        double waste = staged && store ? d_w.staged_store : 0;
        if (side.columns > abreast) {
            run = abreast * side.sample_bytes;
            const double narrowness = 1.0 * sector_bytes / run;
            waste = (store ? d_w.narrow_column_store : d_w.narrow_column_load) *
                    narrowness * std::max(narrowness, 0.25);
            if (run % sector_bytes != 0 ||
                side.columns * side.sample_bytes % sector_bytes != 0) {
                waste += (store ? d_w.ragged_column_store : d_w.ragged_column_load) *
                         narrowness;
            }
        } else if (side.columns == 0 && !staged) {
            const int radix = store ? d_plan.radices.back() : d_plan.radices.front();
            const int stride = (store ? d_task.length : d_task.span_at(1)) / radix;
            const int piece = d_task.is_shape() && !store ? stride
                              : side.run != 0             ? side.run
                                                          : d_plan.team;
            run =
                std::min({ d_plan.team, piece, d_limits.warp_size }) * side.sample_bytes;
            const double narrowness = 1.0 * sector_bytes / run;
            waste = d_w.narrow_row * narrowness * narrowness;
            if (d_plan.team * side.sample_bytes % sector_bytes != 0 ||
                stride * side.sample_bytes % sector_bytes != 0) {
                waste += (store ? d_w.ragged_row_store : d_w.ragged_row_load) *
                         std::sqrt(narrowness);
            }
            if (std::min(d_plan.team, stride) * side.sample_bytes % cache_line_bytes !=
                    0 ||
                stride * side.sample_bytes % cache_line_bytes != 0) {
                waste += (store ? d_w.split_line_store : d_w.split_line_load) *
                         std::sqrt(narrowness);
            }
            if (side.run * side.sample_bytes % sector_bytes != 0) {
                waste += d_w.ragged_column_store * sector_bytes /
                         (side.run * side.sample_bytes);
            }
            if (d_task.is_shape() && !store) {
                // Several short runs lie in one cache line.
                run = std::max(run, static_cast<int>(bank_row_bytes) / radix);
            }
        }
        if (d_task.tangled && !store && !staged) {
            waste = waste * (1 + d_w.tangled_waste) + d_w.tangled_memory;
        } else if (d_task.mirrored && store) {
            waste += d_w.mirrored_store * sector_bytes / run;
        }
        if (!staged) {
            waste += store ? waste_of_late_stores() : waste_of_late_loads();
        }
        const double bytes = side.sample_bytes * side.sixteenths / 16.0;
        // Memory slower than the weights have seen adds the same to every plan of a task.
        // It then decides how many passes are best, and leaves each pass as measured.
        const double per_byte = 1 / d_limits.memory_bytes_per_cycle;
        const double as_fitted =
            std::min(per_byte, 1 / device::usual_memory_bytes_per_cycle);
        d_memory +=
            bytes * (as_fitted * d_w.memory_time + waste * d_w.cycles_per_wasted_byte);
        d_slower_memory += bytes * (per_byte - as_fitted);
        d_memory_wavefronts += bytes / std::min<double>(run, bank_row_bytes);
    }

    double waste_of_late_loads() const
    {
        return kernels::loads_in_parts(d_plan.radices.front()) ? d_w.load_in_parts : 0;
    }

    /// A last pass of several rounds fills each stretch of memory in several visits.
    double waste_of_late_stores() const
    {
        const int butterflies = d_task.length / d_plan.radices.back();
        return butterflies > d_plan.team ? d_w.store_in_rounds : 0;
    }

    double load_store_cycles() const
    {
        const bool ragged = d_task.out.columns == 0 && d_plan.team % 16 != 0;
        const double accesses =
            d_shared_accesses * (ragged ? 1 + d_w.ragged_team_conflicts : 1) +
            d_table_accesses * (1 + d_w.table_miss * d_shared_share * d_shared_share);
        return (accesses * d_task.element_bytes() / bank_row_bytes +
                d_memory_wavefronts) *
               d_w.wavefront;
    }

    double spill_factor() const
    {
        int awkward_radix = 0; // An odd butterfly holds its inputs until its last output.
        for (const int radix : d_plan.radices) {
            awkward_radix = std::max(awkward_radix, radix / (radix & -radix));
        }
        const double per_element =
            d_w.registers_per_look_up * d_task.look_ups +
            d_w.registers_per_transform * (d_task.transforms - 1) +
            d_w.registers_per_exchange * static_cast<double>(d_plan.radices.size() - 1) +
            d_w.registers_per_staging * stagings() +
            (d_task.tangled && !d_plan.staged_in ? d_w.registers_when_tangled : 0) +
            d_w.registers_when_ragged * d_ragged_passes;
        const double extra =
            d_held * per_element + d_w.registers_per_prime * awkward_radix;
        const double shortage =
            registers_needed(d_task, d_plan) + extra * (d_task.is_double ? 2 : 1) -
            d_w.registers_spare -
            registers_available(d_limits, d_plan.threads(), d_plan.resident_blocks);
        return 1 + d_w.spill * std::log1p(std::exp(shortage / 6));
    }

    const device::limits& d_limits;
    const weights& d_w;
    const line_task& d_task;
    const line_plan& d_plan;
    int d_warps;
    double d_lanes_per_thread; ///< Above 1 where the last warp is not full.
    double d_shared_share;     ///< It is cut out of the cache that holds the tables.
    int d_held = 0;            ///< Elements, by a thread.
    int d_ragged_passes = 0;   ///< Of several rounds, the last of them partial.
    double d_arithmetic = 0;
    double d_moves = 0; ///< Instructions other than arithmetic.
    double d_shared_accesses = 0;
    double d_table_accesses = 0;
    double d_memory_wavefronts = 0;
    double d_memory = 0;        ///< Cycles.
    double d_slower_memory = 0; ///< Cycles.
    double d_latency = 0;       ///< Cycles, per block.
};

} // namespace

cost_model::cost_model(const device::limits& limits)
    : cost_model(limits, tuning_for(limits.architecture))
{}

cost_model::cost_model(device::limits limits, plan::tuning tuning)
    : d_limits(std::move(limits)), d_tuning(std::move(tuning))
{}

double cost_model::cycles(const line_task& task, const line_plan& plan) const
{
    return estimate(d_limits, d_tuning.*weight_set_for(task), task, plan).cycles();
}

const line_plan* cost_model::fastest_known(const line_task& task) const
{
    const auto wanted = class_of(task);
    for (const auto& [kind, plan] : d_tuning.fastest) {
        if (kind == wanted &&
            blocks_that_fit(d_limits, task, plan, registers_needed(task, plan)) > 0) {
            return &plan;
        }
    }
    return nullptr;
}

} // namespace gr::gpufft::plan
