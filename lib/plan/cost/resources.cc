// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/cost/resources.h"

#include "device/chips.h"
#include "plan/factors.h"
#include "plan/request/algorithms.h"

#include <algorithm>
#include <array>

namespace gr::gpufft::plan {

namespace {

constexpr int max_registers = 255;
constexpr int schedulers = 4; // Each has its own share of a processor's registers.
constexpr int reserved_shared_bytes = 1024; // Per block, by the driver.
/// Measured: 61 loses to Bluestein's convolution as often as it wins.
constexpr std::size_t max_nvidia_prime_radix = 59;
/// In one kernel. At 7700 the rate halves: that is about the instruction cache's size.
constexpr int max_large_prime_operations = 5000;

int count_operations(int radix)
{
    if (radix <= 2) {
        return 4 * (radix - 1);
    }
    const auto prime = static_cast<int>(prime_factors(radix).front());
    int power = prime;
    while (radix % (power * prime) == 0) {
        power *= prime;
    }
    if (power != radix) {
        return radix / power * count_operations(power) +
               power * count_operations(radix / power);
    }
    const int part = radix / prime;
    if (part == 1) {
        return (radix - 1) * (radix + 3);
    }
    const int joining =
        prime == 2 ? 6 * part - 4
                   : part * count_operations(prime) + 4 * (prime - 1) * (part - 1);
    return prime * count_operations(part) + joining;
}

int warps_in(const device::limits& limits, int threads)
{
    return (threads + limits.warp_size - 1) / limits.warp_size;
}

/// A scheduler hands out its registers in at most 64 parts, so RDNA's, which are two or
/// three times as many for each lane, come in larger steps.
int register_granule(const device::limits& limits)
{
    constexpr int most_parts = 64, smallest = 8;
    return std::max(smallest, registers_per_lane(limits) / most_parts);
}

} // namespace

bool has_butterflies(const device::limits& limits, std::size_t length)
{
    // ROCm's compiler takes far more registers for the large ones, and spills.
    const bool is_nvidia = device::compute_capability(limits.architecture) != 0;
    int operations = 0;
    for (const std::size_t prime : prime_factors(length)) {
        if (prime > (is_nvidia ? max_nvidia_prime_radix : max_prime_radix)) {
            return false;
        }
        operations +=
            prime > max_prime_radix ? butterfly_operations(static_cast<int>(prime)) : 0;
    }
    return operations <= max_large_prime_operations;
}

int butterfly_operations(int radix)
{
    static const auto table = [] {
        std::array<int, 65> counts{};
        for (std::size_t r = 1; r < counts.size(); ++r) {
            counts[r] = count_operations(static_cast<int>(r));
        }
        return counts;
    }();
    return table.at(radix);
}

int elements_per_thread(int length, const std::vector<int>& radices, int team)
{
    int most = 0;
    for (const int radix : radices) {
        most = std::max(most, (length / radix + team - 1) / team * radix);
    }
    return most;
}

int registers_needed(const line_task& task, const line_plan& plan)
{
    const int words = task.is_double ? 2 : 1;
    const int held = elements_per_thread(task.length, plan.radices, plan.team);
    const int numbers = (task.transforms == 3 ? 4 : 2) + task.accumulators;
    return words * (held * numbers + 8) + 14;
}

int registers_per_lane(const device::limits& limits)
{
    return limits.registers_per_processor / (schedulers * limits.warp_size);
}

int registers_available(const device::limits& limits, int threads, int blocks)
{
    const int warps = (warps_in(limits, threads) * blocks + schedulers - 1) / schedulers;
    const int each =
        limits.registers_per_processor / schedulers / warps / limits.warp_size;
    return std::min(max_registers, each - each % register_granule(limits));
}

int shared_elements_bound(const line_task& task, const line_plan& plan)
{
    const bool exchanges = plan.radices.size() > 1;
    if (!exchanges && !plan.staged_in && !plan.staged_out) {
        return 0;
    }
    // A shape's fastest axis may leave no choice of a larger first radix.
    const int shortest = task.is_shape() ? 4 : 8;
    const int padding =
        exchanges ? task.length / std::max(plan.radices.front(), shortest) : 0;
    return task.length + padding + std::min(task.length / 2 + 2, 16);
}

int blocks_that_share(const device::limits& limits, std::size_t shared_bytes)
{
    if (shared_bytes > limits.shared_bytes_per_block) {
        return 0;
    }
    return std::max(1,
                    static_cast<int>(limits.shared_bytes_per_processor /
                                     (shared_bytes + reserved_shared_bytes)));
}

int blocks_that_fit(const device::limits& limits,
                    const line_task& task,
                    const line_plan& plan,
                    int registers)
{
    const std::size_t shared = std::size_t{ 1 } * shared_elements_bound(task, plan) *
                               plan.lines * task.element_bytes();
    if (plan.threads() > limits.threads_per_block || registers > max_registers) {
        return 0;
    }
    const int warps = warps_in(limits, plan.threads());
    const int per_warp = static_cast<int>(round_up(registers, register_granule(limits))) *
                         limits.warp_size;
    const int by_registers =
        limits.registers_per_processor / schedulers / per_warp * schedulers / warps;
    return std::min({ by_registers,
                      blocks_that_share(limits, shared),
                      limits.threads_per_processor / limits.warp_size / warps,
                      limits.blocks_per_processor });
}

} // namespace gr::gpufft::plan
