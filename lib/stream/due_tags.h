// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/tags.h>

#include <cstddef>
#include <deque>
#include <vector>

namespace gr::gpufft::stream {

/// The tags that will go on the next output, however long that takes to come.
class due_tags
{
public:
    /// Beyond the states. Older ones make way.
    static constexpr std::size_t most_kept = 4096;

    /// A tag with one of these keys tells a state, which the next such tag replaces.
    /// rx_freq, rx_rate and rx_time always do.
    explicit due_tags(std::vector<pmt::pmt_t> state_keys);

    void add(tag_t tag);
    /// Moves all of them to the end of 'tags', in order of arrival, with this offset.
    void release(std::uint64_t offset, std::vector<tag_t>& tags);
    bool has_overflowed() const { return d_overflowed; }

private:
    std::vector<pmt::pmt_t> d_state_keys;
    /// In both, the offset is the order of arrival.
    std::vector<tag_t> d_states;
    std::deque<tag_t> d_others;
    std::uint64_t d_arrived = 0;
    bool d_overflowed = false;
};

} // namespace gr::gpufft::stream
