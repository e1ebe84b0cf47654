// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/tag_queue.h"

#include <cstddef>
#include <deque>
#include <vector>

namespace gr::gpufft::stream {

/// The tags that will go on the next result, however long that takes to come.
class due_tags
{
public:
    /// Beyond the states. Older ones make way.
    static constexpr std::size_t most_kept = 4096;

    /// Keeps every tag.
    due_tags() = default;
    /// A tag with one of these keys tells a state, which the next such tag replaces.
    /// rx_freq, rx_rate and rx_time always do.
    explicit due_tags(std::vector<pmt::pmt_t> state_keys);

    void add(ticked_tag next);
    /// All of them, in order of arrival.
    std::vector<ticked_tag> release();
    bool empty() const { return d_states.empty() && d_others.empty(); }
    bool has_overflowed() const { return d_overflowed; }

private:
    using numbered = std::pair<std::uint64_t, ticked_tag>;

    std::vector<pmt::pmt_t> d_state_keys;
    std::vector<numbered> d_states;
    std::deque<numbered> d_others;
    std::uint64_t d_arrived = 0;
    bool d_overflowed = false;
};

} // namespace gr::gpufft::stream
