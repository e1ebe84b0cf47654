// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/driver.h"

#include "stream/due_tags.h"
#include "stream/edges.h"
#include "stream/neighbours.h"

#include <gnuradio/block_detail.h>
#include <gnuradio/buffer_reader.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <numeric>

namespace gr::gpufft::stream {
namespace {

const char* const error_port = "error";

int ports(const side& all) { return static_cast<int>(all.ports); }

} // namespace

driver::driver(block& owner, std::shared_ptr<operation> work)
    : d_block(owner), d_work(std::move(work)), d_pipeline(make_pipeline(d_work))
{
    d_block.message_port_register_out(pmt::intern(error_port));
    d_block.set_tag_propagation_policy(gr::block::TPP_CUSTOM);
    // One frame and never a batch, which would hold back the end of a stream.
    if (const std::size_t frame = d_work->frames().output.frame_items; frame > 1) {
        d_block.set_output_multiple(static_cast<int>(frame));
    }
    declare_true_rate();
}

const driver* driver::of(const gr::block& any)
{
    const auto* const ours = dynamic_cast<const block*>(&any);
    return ours != nullptr ? ours->d_driver.get() : nullptr;
}

std::string driver::error() const
{
    const std::lock_guard lock(d_error_mutex);
    return d_error;
}

void driver::declare_true_rate()
{
    // The scheduler takes a ratio of whole numbers.
    constexpr double most_items = 0x1p62;
    d_declared_items = d_work->input_items_per_frame();
    d_block.set_relative_rate(
        d_work->frames().output.frame_items,
        static_cast<std::uint64_t>(std::min(d_declared_items, most_items)));
    d_block.set_fixed_rate(false);
}

/// The scheduler gives a decimator's input room for two outputs' worth of items. Posing
/// as one until start() is the only way to a large ring that costs no latency.
void driver::ask_for_large_rings()
{
    d_ring_sizes.forget_earlier_runs(d_block, d_work->limits().input.batch);
    const int frame = d_block.output_multiple();
    d_block.set_relative_rate(static_cast<std::uint64_t>(frame),
                              d_work->limits().input.batch);
    // So that a single-mapped buffer holds whole frames: realigning one corrupts it.
    d_block.set_fixed_rate(true);
    d_block.set_max_noutput_items(d_block.is_set_max_noutput_items()
                                      ? std::max(d_block.max_noutput_items(), frame)
                                      : std::numeric_limits<int>::max());
}

void driver::start()
{
    declare_true_rate();
    guarded([this] { open(); });
}

void driver::open()
{
    d_tags = {};
    d_tags_known_to = 0;
    d_work->start();

    const block_detail_sptr detail = d_block.detail();
    device::device* const gpu = d_work->place().gpu.get();
    std::vector<route> inputs;
    std::vector<route> outputs;
    for (int port = 0; port < detail->ninputs(); ++port) {
        const buffer_sptr ring = detail->input(port)->buffer();
        require_room_for_frame(*ring, d_work->items_needed(false));
        inputs.push_back(gpu != nullptr ? input_route(ring, *gpu) : route{});
    }
    d_ports_read_ahead.clear();
    for (int port = 0; port < detail->noutputs(); ++port) {
        const buffer_sptr ring = detail->output(port);
        outputs.push_back(gpu != nullptr ? output_route(ring, *gpu) : route{});
        if (is_read_ahead(*ring)) {
            d_ports_read_ahead.push_back(port);
        }
    }
    d_pipeline->open(std::move(inputs), std::move(outputs));
}

/// The operation's state has moved past the chunks in flight, so they count as done.
void driver::stop()
{
    guarded([this] {
        while (!d_flights.empty()) {
            finish_oldest();
        }
        d_pipeline->close();
    });
}

int driver::items_needed() const
{
    // Without input, so that a failed block gets to end its stream.
    if (d_failed) {
        return 0;
    }
    return static_cast<int>(
        d_work->items_needed(final_items(*d_block.detail()).has_value()));
}

int driver::advance(std::size_t room,
                    std::size_t available,
                    const gr_vector_const_void_star& inputs,
                    const gr_vector_void_star& outputs)
{
    // The scheduler would notice only when the ring is full, which takes long at low
    // rates.
    if (is_unread(*d_block.detail())) {
        return gr::block::WORK_DONE;
    }
    guarded([&] {
        if (d_work->input_items_per_frame() != d_declared_items) {
            declare_true_rate();
        }
        collect_tags(available);
        const bool ended = final_items(*d_block.detail()) == available;
        while (d_flights.size() < d_work->limits().depth) {
            const cut size = d_work->next(make_offer(room, available, ended));
            if (!is_worth_a_chunk(size)) {
                break;
            }
            submit(size, inputs, outputs);
        }
        // Waits for one chunk only: the others keep the device busy until the next call.
        if (!d_flights.empty()) {
            finish_oldest();
        }
        while (!d_flights.empty() && d_pipeline->oldest_is_done()) {
            finish_oldest();
        }
    });
    return d_failed ? gr::block::WORK_DONE : gr::block::WORK_CALLED_PRODUCE;
}

cut driver::in_flight() const
{
    return std::accumulate(d_flights.begin(), d_flights.end(), cut{});
}

offer driver::make_offer(std::size_t room, std::size_t available, bool ended) const
{
    const batching& limits = d_work->limits();
    const cut busy = in_flight();
    offer given;
    given.available = available - busy.consumed();
    given.most_taken = std::min(limits.input.chunk, limits.input.batch - busy.taken);
    given.room =
        std::min(limits.output.chunk,
                 std::clamp(room, busy.produced, limits.output.batch) - busy.produced);
    given.ended = ended;
    given.first = d_tags_known_to - given.available;
    given.tags = &d_tags.waiting();
    return given;
}

/// Reads each tag once, however many calls its item waits for.
void driver::collect_tags(std::size_t available)
{
    const side& inputs = d_work->frames().input;
    if (inputs.ports == 0) {
        return;
    }
    const std::uint64_t start = std::max(d_tags_known_to, d_block.nitems_read(0));
    d_tags_known_to = d_block.nitems_read(0) + available;
    std::array<std::vector<tag_t>, 2> found;
    for (int port = 0; port < ports(inputs); ++port) {
        d_block.get_tags_in_range(found.at(port), port, start, d_tags_known_to);
    }
    d_tags.push(found[0], std::move(found[1]), inputs.is_split);
}

/// While the device is busy, a short chunk does better to wait and grow.
bool driver::is_worth_a_chunk(const cut& size) const
{
    if (d_flights.empty()) {
        return size.consumed() != 0 || size.produced != 0;
    }
    const batching& limits = d_work->limits();
    return 2 * size.consumed() >= limits.input.chunk ||
           2 * size.produced >= limits.output.chunk;
}

void driver::submit(const cut& size,
                    const gr_vector_const_void_star& inputs,
                    const gr_vector_void_star& outputs)
{
    const geometry& frames = d_work->frames();
    const cut busy = in_flight();
    const std::uint64_t first_consumed =
        inputs.empty() ? 0 : d_block.nitems_read(0) + busy.consumed();
    chunk work{
        size, {}, first_consumed + size.skipped, d_block.nitems_written(0) + busy.produced
    };
    for (std::size_t port = 0; port < inputs.size(); ++port) {
        work.host.inputs.at(port) =
            static_cast<const char*>(inputs[port]) +
            (busy.consumed() + size.skipped) * frames.input.item_bytes;
    }
    for (std::size_t port = 0; port < outputs.size(); ++port) {
        work.host.outputs.at(port) =
            static_cast<char*>(outputs[port]) + busy.produced * frames.output.item_bytes;
    }

    std::vector<tag_t> tags = d_tags.take(first_consumed, size.consumed());
    d_pipeline->submit(work, tags);
    d_flights.push_back(size);
    if (d_work->has_dropped_tags() && !std::exchange(d_said_dropped_tags, true)) {
        d_block.d_logger->warn(
            "an output carries at most {:d} tags: the oldest are dropped",
            due_tags::most_kept);
    }

    // With any other policy, the user has left the tags to the scheduler.
    if (d_block.tag_propagation_policy() == gr::block::TPP_CUSTOM) {
        for (tag_t& tag : tags) {
            tag.offset += work.first_output;
            for (int port = 0; port < ports(frames.output); ++port) {
                d_block.add_item_tag(port, tag);
            }
        }
    }
}

void driver::finish_oldest()
{
    const block_detail_sptr detail = d_block.detail();
    engine::batch rings;
    for (int port = 0; port < detail->noutputs(); ++port) {
        rings.outputs.at(port) = detail->output(port)->write_pointer();
    }
    d_pipeline->finish_oldest(rings);

    const cut size = d_flights.front();
    d_flights.pop_front();
    if (size.produced != 0 && in_flight().produced == 0) {
        repeat_last_output(rings, size.produced);
    }
    detail->consume_each(static_cast<int>(size.consumed()));
    detail->produce_each(static_cast<int>(size.produced));
}

/// Into the place after it, which a ring always keeps free.
void driver::repeat_last_output(const engine::batch& rings, std::size_t items) const
{
    const std::size_t bytes = d_work->frames().output.item_bytes;
    for (const int port : d_ports_read_ahead) {
        char* const end = static_cast<char*>(rings.outputs.at(port)) + items * bytes;
        std::memcpy(end, end - bytes, bytes);
    }
}

/// An exception from start() or work() would hang the flowgraph. Failure is final, and
/// the chunks in flight are dropped: none of their results can be trusted.
template <class Step>
void driver::guarded(const Step& step)
{
    if (d_failed) {
        return;
    }
    try {
        step();
        return;
    } catch (const device::timeout& hang) {
        abandon_to_device();
        report(hang.what());
        return;
    } catch (const std::exception& failure) {
        report(failure.what());
    }
    try {
        d_pipeline->close();
    } catch (const device::timeout&) {
        abandon_to_device();
    } catch (const std::exception& failure) {
        d_block.d_logger->debug("while stopping: {:s}", failure.what());
    }
}

void driver::report(const std::string& cause)
{
    d_failed = true;
    {
        const std::lock_guard lock(d_error_mutex);
        d_error = cause;
    }
    d_block.d_logger->error("{:s}", cause);
    d_block.message_port_pub(pmt::intern(error_port), pmt::intern(cause));
}

/// A hung device may still write to all that the pipeline holds, so it is never freed.
void driver::abandon_to_device()
{
    static std::mutex mutex;
    static auto* const kept = new std::vector<std::shared_ptr<pipeline>>;
    const std::lock_guard lock(mutex);
    kept->push_back(d_pipeline);
}

} // namespace gr::gpufft::stream
