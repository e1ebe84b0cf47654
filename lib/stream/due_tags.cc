// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/due_tags.h"

#include <algorithm>
#include <iterator>

namespace gr::gpufft::stream {

due_tags::due_tags(std::vector<pmt::pmt_t> state_keys)
    : d_state_keys(std::move(state_keys))
{
    for (const char* key : { "rx_freq", "rx_rate", "rx_time" }) {
        d_state_keys.push_back(pmt::intern(key));
    }
}

void due_tags::add(tag_t tag)
{
    tag.offset = d_arrived++;
    if (std::count(d_state_keys.begin(), d_state_keys.end(), tag.key) != 0) {
        const auto is_stale = [&](const tag_t& old) { return old.key == tag.key; };
        d_states.erase(std::remove_if(d_states.begin(), d_states.end(), is_stale),
                       d_states.end());
        d_states.push_back(std::move(tag));
        return;
    }
    if (d_others.size() == most_kept) {
        d_others.pop_front();
        d_overflowed = true;
    }
    d_others.push_back(std::move(tag));
}

void due_tags::release(std::uint64_t offset, std::vector<tag_t>& tags)
{
    const std::size_t before = tags.size();
    std::merge(d_states.begin(),
               d_states.end(),
               d_others.begin(),
               d_others.end(),
               std::back_inserter(tags),
               [](const tag_t& a, const tag_t& b) { return a.offset < b.offset; });
    for (std::size_t i = before; i < tags.size(); ++i) {
        tags[i].offset = offset;
    }
    d_states.clear();
    d_others.clear();
}

} // namespace gr::gpufft::stream
