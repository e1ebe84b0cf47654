// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/pipeline.h"

#include <gnuradio/block.h>

#include <functional>
#include <vector>

namespace gr::gpufft::stream {

/// gr::block::get_tags_in_range(), which only the block itself may call.
using tag_reader = std::function<void(
    std::vector<tag_t>&, unsigned port, std::uint64_t start, std::uint64_t end)>;

/// A block's input rings, counted in ticks.
class input_ports
{
public:
    input_ports(gr::block& owner, const geometry& ports, tag_reader read_tags)
        : d_block(owner), d_ports(ports), d_read_tags(std::move(read_tags))
    {}

    /// The rings start afresh, at this tick of the operation's. Gives their edges.
    std::vector<edge> open(std::uint64_t tick, device::device* gpu);
    /// With which the block makes progress.
    int items_needed(std::size_t port) const;

    /// Notes what a call from the scheduler offers, and gives its ticks.
    std::size_t look(const gr_vector_int& items,
                     const gr_vector_const_void_star& addresses);
    tag_queue& tags() { return d_tags; }
    /// Of a chunk behind so many ticks in flight.
    std::vector<ring_span> spans(std::size_t busy, const cut& size) const;
    void consume(std::size_t ticks);

private:
    void collect_tags(std::size_t ticks);

    gr::block& d_block;
    const geometry& d_ports;
    tag_reader d_read_tags;
    std::vector<ring_span> d_offered;
    tag_queue d_tags;
    // The rings' ticks count from 0, which is this tick of the operation's.
    std::uint64_t d_first_tick = 0;
    std::uint64_t d_consumed = 0;
    std::uint64_t d_tags_known_to = 0;
};

} // namespace gr::gpufft::stream
