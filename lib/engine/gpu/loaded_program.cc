// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/gpu/loaded_program.h"

#include "engine/gpu/upload.h"
#include "plan/factors.h"

#include <algorithm>
#include <map>

namespace gr::gpufft::engine {

namespace {

/// Enough that the gaps between a batch's launches are lost in their length.
constexpr std::size_t scratch_budget = std::size_t{ 512 } << 20;
constexpr std::size_t max_lines = std::size_t{ 1 } << 30;
constexpr std::size_t scratch_alignment = 256;

using table_addresses = std::map<plan::table, const void*>;

table_addresses tables_of(const plan::program& plan)
{
    table_addresses found;
    for (const plan::step& step : plan.steps) {
        for (const auto& entry : step.tables) {
            found.try_emplace(entry.second);
        }
    }
    return found;
}

/// Before any table is computed, which can take minutes at the largest sizes.
void require_room(device::device& gpu, const table_addresses& tables, std::size_t scratch)
{
    constexpr std::size_t always_tried = 1 << 20;
    std::size_t needed = scratch;
    for (const auto& entry : tables) {
        needed += entry.first->bytes;
    }
    if (needed > always_tried && needed > gpu.free_bytes()) {
        const auto mib = [](std::size_t bytes) { return std::to_string(bytes >> 20); };
        throw device::error("this transform needs " + mib(needed) +
                            " MiB for tables and scratch, but " + gpu.name() + " has " +
                            mib(gpu.free_bytes()) + " MiB free of " +
                            mib(gpu.total_bytes()));
    }
}

} // namespace

char* growing_memory::at_least(std::size_t bytes)
{
    if (bytes > d_bytes) {
        const std::size_t grown = std::max(bytes, std::min(2 * d_bytes, scratch_budget));
        if (d_memory) {
            d_stream.synchronize();
        }
        d_memory.reset();
        d_bytes = 0;
        d_memory = d_gpu.allocate(grown);
        d_bytes = grown;
    }
    return d_memory ? static_cast<char*>(d_memory->data()) : nullptr;
}

loaded_program::loaded_program(device::device& gpu,
                               device::stream& stream,
                               const plan::program& plan)
    : d_stream(stream),
      d_chain(plan.chain),
      d_scale(plan.scale),
      d_scratch(gpu, stream),
      d_counters(gpu, stream)
{
    for (std::size_t i = 0; i < plan::buffer_count; ++i) {
        d_scratch_offsets.at(i) = d_scratch_per_frame;
        d_scratch_per_frame +=
            plan::round_up(plan.scratch_bytes.at(i), scratch_alignment);
    }
    table_addresses addresses = tables_of(plan);
    require_room(gpu, addresses, d_scratch_per_frame);
    d_scratch.at_least(d_scratch_per_frame);

    d_frames_at_once = scratch_budget / std::max<std::size_t>(d_scratch_per_frame, 1);
    for (const plan::step& step : plan.steps) {
        d_frames_at_once = std::min(d_frames_at_once, max_lines / step.lines_per_frame);
    }
    d_frames_at_once = std::max<std::size_t>(d_frames_at_once, 1);
    const auto kernels = gpu.load(plan.kernels());

    for (auto& [table, address] : addresses) {
        const plan::table_bytes bytes = table->make();
        d_tables.push_back(upload_table(gpu, bytes.data(), bytes.size()));
        address = d_tables.back()->data();
    }
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
        const plan::step& step = plan.steps[i];
        d_steps.push_back({ kernels[d_chain ? 0 : i],
                            step.lines_per_frame,
                            step.lines_per_block,
                            step.input,
                            step.output,
                            {} });
        for (const auto& [role, table] : step.tables) {
            d_steps.back().tables.at(role) = addresses[table];
        }
    }
}

kernels::transform_arguments loaded_program::arguments(
    std::size_t step, const batch& work, kernels::transform_arguments common)
{
    const loaded_step& loaded = d_steps[step];
    char* scratch = d_scratch.at_least(d_scratch_per_frame * work.frames);
    const auto address = [&](plan::buffer which) {
        return scratch +
               d_scratch_offsets.at(static_cast<std::size_t>(which)) * work.frames;
    };
    for (std::size_t port = 0; port < 2; ++port) {
        common.input[port] = loaded.input == plan::buffer::ports ? work.inputs.at(port)
                                                                 : address(loaded.input);
        common.output[port] = loaded.output == plan::buffer::ports
                                  ? work.outputs.at(port)
                                  : address(loaded.output);
    }
    common.work[0] = address(plan::buffer::work_0);
    common.work[1] = address(plan::buffer::work_1);
    for (std::size_t role = 0; role < loaded.tables.size(); ++role) {
        if (loaded.tables.at(role) != nullptr) {
            common.tables[role] = loaded.tables.at(role);
        }
    }
    common.scale = d_scale;
    common.lines = static_cast<unsigned>(loaded.lines_per_frame * work.frames);
    return common;
}

void loaded_program::launch_step(std::size_t step,
                                 std::size_t lines,
                                 const void* argument,
                                 std::size_t argument_bytes)
{
    const loaded_step& loaded = d_steps[step];
    d_stream.launch(*loaded.kernel,
                    plan::divide_up(lines, loaded.lines_per_block),
                    argument,
                    argument_bytes);
}

void loaded_program::launch_chain(const plan::chain& chain, const batch& work)
{
    const std::size_t slice_frames = std::min(chain.slice_frames, work.frames);
    const std::size_t slices = plan::divide_up(work.frames, slice_frames);
    const std::size_t lag = std::min(chain.lag, slices);
    // Every block draws a ticket, so that counter has a cache line to itself.
    constexpr std::size_t ticket_words = 32;
    const std::size_t counter_bytes =
        (ticket_words + d_steps.size() * slices) * sizeof(unsigned);

    kernels::chain_arguments given{};
    for (std::size_t step = 0; step < d_steps.size(); ++step) {
        const std::size_t lines = slice_frames * d_steps[step].lines_per_frame;
        const std::size_t each = d_steps[step].lines_per_block;
        given.links[step] = { arguments(step, work, {}),
                              static_cast<unsigned>(lines),
                              static_cast<unsigned>(each),
                              static_cast<unsigned>(plan::divide_up(lines, each)) };
        given.blocks_per_round += given.links[step].blocks_per_slice;
    }
    given.tickets = reinterpret_cast<unsigned*>(d_counters.at_least(counter_bytes));
    given.finished = given.tickets + ticket_words;
    given.slices = static_cast<unsigned>(slices);
    given.lag = static_cast<unsigned>(lag);
    d_stream.zero(given.tickets, counter_bytes);
    const std::size_t rounds = slices + (d_steps.size() - 1) * lag;
    d_stream.launch(
        *d_steps.front().kernel, rounds * given.blocks_per_round, &given, sizeof given);
}

void loaded_program::launch(const batch& work, const kernels::transform_arguments& common)
{
    if (d_chain) {
        launch_chain(*d_chain, work);
        return;
    }
    for (std::size_t step = 0; step < d_steps.size(); ++step) {
        const auto given = arguments(step, work, common);
        launch_step(step, given.lines, &given, sizeof given);
    }
}

} // namespace gr::gpufft::engine
