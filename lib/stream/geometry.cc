// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/geometry.h"

#include <algorithm>

namespace gr::gpufft::stream {
namespace {

/// Keeps the link busy. More only adds to the backlog behind a slow source.
constexpr std::size_t device_batch_bytes = 8 << 20;
/// Spreads the scheduler's cost for each call, and still keeps the rings in cache.
constexpr std::size_t cpu_batch_bytes = 512 << 10;
constexpr std::size_t largest_default_bytes = 96 << 20;

/// One going up, one in the kernels, one coming down, and one to cover the host's delay.
constexpr std::size_t chunks_per_batch = 4;
constexpr std::size_t stages = 3;
/// More than chunks_per_batch, as chunks may be short.
constexpr std::size_t most_chunks = 6;

/// The scheduler counts a ring of two batches in an int.
constexpr std::size_t most_batch_items = std::size_t{ 1 } << 29;

std::size_t default_batch_bytes(const geometry& frames, bool on_device)
{
    const std::size_t chunk_bytes =
        std::max({ frames.input.frame_bytes(),
                   frames.output.frame_bytes(),
                   frames.efficient_items * frames.input.item_bytes });
    return on_device ? std::clamp(stages * chunk_bytes,
                                  device_batch_bytes,
                                  largest_default_bytes)
                     : std::clamp(chunk_bytes, cpu_batch_bytes, largest_default_bytes);
}

std::size_t frames_within(std::size_t bytes, const side& ports)
{
    const std::size_t items = std::min(bytes / ports.item_bytes, most_batch_items);
    return std::max<std::size_t>(1, items / ports.frame_items);
}

side_limits limits_for(std::size_t frames, std::size_t chunks, const side& ports)
{
    return { frames * ports.frame_items,
             std::max<std::size_t>(1, frames / chunks) * ports.frame_items };
}

} // namespace

batching choose_batching(const geometry& frames, std::size_t batch_bytes, bool on_device)
{
    const std::size_t bytes =
        batch_bytes != 0 ? batch_bytes : default_batch_bytes(frames, on_device);
    const std::size_t room = frames_within(bytes, frames.output);
    const std::size_t taken =
        frames.input.ports != 0 ? frames_within(bytes, frames.input) : room;
    const std::size_t chunks = on_device ? chunks_per_batch : 1;
    return { limits_for(taken, chunks, frames.input),
             limits_for(std::min(taken, room), chunks, frames.output),
             on_device ? std::min(taken, most_chunks) : 1 };
}

} // namespace gr::gpufft::stream
