// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/tags.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

namespace gr::gpufft::stream {

/// The tags of all inputs that are in no chunk yet, in order.
class tag_queue
{
public:
    const std::deque<tag_t>& waiting() const { return d_waiting; }

    /// Takes the next tags of two ports, each in order. With 'once', a tag that both have
    /// is taken once.
    void push(const std::vector<tag_t>& first, std::vector<tag_t> second, bool once);
    /// Removes those of the next 'count' items, and counts their offsets from 'first'.
    std::vector<tag_t> take(std::uint64_t first, std::size_t count);

private:
    std::deque<tag_t> d_waiting;
};

} // namespace gr::gpufft::stream
