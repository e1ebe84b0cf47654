// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/tags.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <vector>

namespace gr::gpufft::stream {

/// A tag on an input. Its offset is that of its item within the tick.
struct ticked_tag {
    tag_t tag;
    std::uint64_t tick = 0;
};

/// The tags of all inputs that are in no chunk yet, in order.
class tag_queue
{
public:
    const std::deque<ticked_tag>& waiting() const { return d_waiting; }

    /// Takes the tags of the next ticks, port after port. With 'once', a tag that several
    /// ports have is taken once.
    void push(const std::vector<std::vector<ticked_tag>>& ports, bool once);
    /// Removes those before a tick.
    std::vector<ticked_tag> take(std::uint64_t end);

private:
    std::deque<ticked_tag> d_waiting;
};

} // namespace gr::gpufft::stream
