// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/engine.h"
#include "stream/geometry.h"

#include <gnuradio/gpufft/options.h>
#include <gnuradio/tags.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace gr::gpufft::stream {

/// What the next chunk may use. All counts are items.
struct offer {
    std::size_t available = 0; ///< On every input, beyond the chunks in flight.
    std::size_t most_taken = 0;
    std::size_t room = 0;                    ///< On every output.
    bool ended = false;                      ///< No more input will come.
    std::uint64_t first = 0;                 ///< The offset of the first available item.
    const std::deque<tag_t>* tags = nullptr; ///< On the available items, in order.
};

/// The extent of one chunk, in items.
struct cut {
    std::size_t skipped = 0; ///< Consumed first, and never read.
    std::size_t taken = 0;
    std::size_t produced = 0;

    std::size_t consumed() const { return skipped + taken; }
};

inline cut operator+(const cut& a, const cut& b)
{
    return { a.skipped + b.skipped, a.taken + b.taken, a.produced + b.produced };
}

/// Where a block runs.
struct placement {
    std::shared_ptr<device::device> gpu;     ///< Null for the CPU.
    std::shared_ptr<device::stream> compute; ///< The engine's stream on the GPU.
    std::unique_ptr<engine::engine> engine;
    std::string why_cpu; ///< Set when "auto" found no GPU.
};

/// What a block does to its stream, with no knowledge of rings, copies or the scheduler.
///
/// The block's thread calls next() and run(). Setters run in other threads: they prepare
/// their change there, and next() adopts it, so that it falls between two chunks.
class operation
{
public:
    /// Things that queued work may still use.
    using leftovers = std::vector<std::shared_ptr<const void>>;

    virtual ~operation() = default;

    const placement& place() const { return d_place; }
    const geometry& frames() const { return d_frames; }
    const batching& limits() const { return d_limits; }
    leftovers take_leftovers() { return std::exchange(d_leftovers, {}); }

    /// For any thread.
    virtual std::string plan() const = 0;

    /// Consumed for each output frame, on average. For any thread.
    virtual double input_items_per_frame() const
    {
        return static_cast<double>(d_frames.input.frame_items);
    }
    /// Whether an output has ever had more tags than it can carry.
    virtual bool has_dropped_tags() const { return false; }

    /// False if its kernels read the input a little at a time, and would wait for the
    /// link each time were it left on the host.
    virtual bool reads_input_at_once() const { return true; }

    /// The flowgraph starts, or starts again.
    virtual void start() {}
    /// The fewest input items with which next() makes progress.
    virtual std::size_t items_needed(bool ended) const = 0;
    /// The largest chunk that fits the offer. It may be asked for again before it is run.
    virtual cut next(const offer& given) = 0;
    /// Queues the chunk that next() just gave. 'data' points at its taken items and its
    /// outputs. 'tags' come with offsets from the first item consumed, and leave with
    /// offsets from the first item produced.
    virtual void run(const cut& chunk, engine::batch data, std::vector<tag_t>& tags) = 0;

protected:
    /// Selects the device.
    operation(const block_options& options, const geometry& frames);

    /// Keeps something alive until the work queued so far is done.
    void retire(std::shared_ptr<const void> old)
    {
        d_leftovers.push_back(std::move(old));
    }

private:
    placement d_place;
    geometry d_frames;
    batching d_limits;
    leftovers d_leftovers;
};

} // namespace gr::gpufft::stream
