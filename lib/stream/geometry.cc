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
constexpr std::size_t phases = 3;
/// More than chunks_per_batch, as chunks may be short.
constexpr std::size_t most_chunks = 6;

/// The scheduler counts a ring of two batches in an int.
constexpr std::size_t most_batch_items = std::size_t{ 1 } << 29;

bool takes_stream(ports kind)
{
    return kind == ports::stream || kind == ports::stream_to_vector;
}

std::vector<port> ports_of(const std::vector<plan::port_shape>& shapes, bool as_stream)
{
    std::vector<port> all;
    for (const plan::port_shape& shape : shapes) {
        const bool by_sample = as_stream || shape.is_counted;
        all.push_back({ by_sample ? shape.sample_bytes : shape.bytes(),
                        by_sample ? shape.samples : 1,
                        shape.bytes(),
                        shape.is_counted });
    }
    return all;
}

std::size_t most(const std::vector<port>& all, std::size_t port::*what)
{
    std::size_t found = 1;
    for (const port& each : all) {
        found = std::max(found, each.*what);
    }
    return found;
}

std::size_t default_batch_bytes(std::size_t chunk_bytes, bool on_device)
{
    return on_device ? std::clamp(phases * chunk_bytes,
                                  device_batch_bytes,
                                  largest_default_bytes)
                     : std::clamp(chunk_bytes, cpu_batch_bytes, largest_default_bytes);
}

/// Ticks, or results.
std::size_t within(std::size_t bytes, const std::vector<port>& all)
{
    return std::min(bytes / most(all, &port::bytes),
                    most_batch_items / most(all, &port::items));
}

} // namespace

geometry::geometry(const plan::framing& cuts,
                   ports kind,
                   std::size_t message_outputs,
                   std::size_t batch_bytes,
                   bool on_device)
    : inputs(ports_of(cuts.inputs, takes_stream(kind))),
      outputs(ports_of(cuts.outputs,
                       kind == ports::stream || kind == ports::vector_to_stream)),
      stream_outputs(outputs.size() - message_outputs),
      padding(takes_stream(kind) ? cuts.padding : 0),
      is_split(cuts.is_split),
      reads_piecemeal(cuts.reads_piecemeal)
{
    // Each frame brings so many new ticks, and makes at most one result.
    const std::size_t step = std::min(cuts.hop, cuts.length);
    const std::size_t chunk_bytes =
        std::max(std::max(step, cuts.efficient_length) * most(inputs, &port::bytes),
                 most(outputs, &port::bytes));
    const std::size_t bytes =
        batch_bytes != 0 ? batch_bytes : default_batch_bytes(chunk_bytes, on_device);
    const std::size_t room = std::max<std::size_t>(within(bytes, outputs), 1);
    const std::size_t frames =
        inputs.empty() ? room : std::max<std::size_t>(within(bytes, inputs) / step, 1);
    const auto allow = [&](std::size_t count, std::size_t each) {
        const std::size_t chunks = on_device ? chunks_per_batch : 1;
        return allowance{ count * each, std::max<std::size_t>(count / chunks, 1) * each };
    };
    taken = allow(frames, step);
    made = allow(std::min(frames, room), 1);
    depth = on_device ? std::min(frames, most_chunks) : 1;
}

bool geometry::has_uneven_outputs() const
{
    return std::any_of(
        outputs.data(), outputs.data() + stream_outputs, [&](const port& each) {
            return each.is_counted || each.items != outputs.front().items;
        });
}

std::size_t geometry::output_multiple() const
{
    return stream_outputs == 0 || has_uneven_outputs() ? 1 : outputs.front().items;
}

std::size_t geometry::input_batch_items() const
{
    return taken.batch * most(inputs, &port::items);
}

} // namespace gr::gpufft::stream
