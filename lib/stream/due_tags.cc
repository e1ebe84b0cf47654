// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/due_tags.h"

#include <algorithm>

namespace gr::gpufft::stream {

due_tags::due_tags(std::vector<pmt::pmt_t> state_keys)
    : d_state_keys(std::move(state_keys))
{
    for (const char* key : { "rx_freq", "rx_rate", "rx_time" }) {
        d_state_keys.push_back(pmt::intern(key));
    }
}

void due_tags::add(ticked_tag next)
{
    if (std::count(d_state_keys.begin(), d_state_keys.end(), next.tag.key) != 0) {
        const auto is_stale = [&](const numbered& old) {
            return old.second.tag.key == next.tag.key;
        };
        d_states.erase(std::remove_if(d_states.begin(), d_states.end(), is_stale),
                       d_states.end());
        d_states.emplace_back(d_arrived++, std::move(next));
        return;
    }
    if (!d_state_keys.empty() && d_others.size() == most_kept) {
        d_others.pop_front();
        d_overflowed = true;
    }
    d_others.emplace_back(d_arrived++, std::move(next));
}

std::vector<ticked_tag> due_tags::release()
{
    d_states.insert(d_states.end(), d_others.begin(), d_others.end());
    std::sort(d_states.begin(), d_states.end(), [](const numbered& a, const numbered& b) {
        return a.first < b.first;
    });
    std::vector<ticked_tag> all;
    all.reserve(d_states.size());
    for (numbered& each : d_states) {
        all.push_back(std::move(each.second));
    }
    d_states.clear();
    d_others.clear();
    return all;
}

} // namespace gr::gpufft::stream
