// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/operation.h"
#include "stream/pipeline.h"
#include "stream/ring_sizes.h"
#include "stream/tag_queue.h"

#include <gnuradio/gpufft/block.h>

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace gr::gpufft::stream {

/// Feeds a block's pipeline from the scheduler.
///
/// Items stay unconsumed, and results unproduced, while their chunk is in flight. So no
/// neighbour touches memory that the device is using, and the scheduler keeps calling
/// until the last chunk is out. Nothing here throws once the flowgraph has started.
class driver
{
public:
    driver(block& owner, std::shared_ptr<operation> work);

    /// Null unless the block is one of ours.
    static const driver* of(const gr::block& any);

    const operation& work() const { return *d_work; }
    const pipeline& line() const { return *d_pipeline; }
    std::string error() const;

    void ask_for_large_rings();
    void start();
    void stop();
    int items_needed() const;
    /// Gives what general_work() returns.
    int advance(std::size_t room,
                std::size_t available,
                const gr_vector_const_void_star& inputs,
                const gr_vector_void_star& outputs);

private:
    void declare_true_rate();
    void open();
    cut in_flight() const;
    offer make_offer(std::size_t room, std::size_t available, bool ended) const;
    void collect_tags(std::size_t available);
    bool is_worth_a_chunk(const cut& size) const;
    void submit(const cut& size,
                const gr_vector_const_void_star& inputs,
                const gr_vector_void_star& outputs);
    void finish_oldest();
    void repeat_last_output(const engine::batch& rings, std::size_t items) const;

    template <class Step>
    void guarded(const Step& step);
    void report(const std::string& cause);
    void abandon_to_device();

    block& d_block;
    std::shared_ptr<operation> d_work;
    std::shared_ptr<pipeline> d_pipeline;

    ring_sizes d_ring_sizes;
    double d_declared_items = 0;
    bool d_said_dropped_tags = false;
    std::vector<int> d_ports_read_ahead;
    std::deque<cut> d_flights;
    tag_queue d_tags;
    std::uint64_t d_tags_known_to = 0;

    bool d_failed = false;
    mutable std::mutex d_error_mutex;
    std::string d_error;
};

} // namespace gr::gpufft::stream
