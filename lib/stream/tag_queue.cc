// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/tag_queue.h"

#include <algorithm>
#include <list>
#include <tuple>

namespace gr::gpufft::stream {

namespace {

bool is_earlier(const ticked_tag& a, const ticked_tag& b)
{
    return std::tie(a.tick, a.tag.offset) < std::tie(b.tick, b.tag.offset);
}

bool holds(const std::vector<ticked_tag>& sorted, const ticked_tag& wanted)
{
    const auto [first, last] =
        std::equal_range(sorted.begin(), sorted.end(), wanted, is_earlier);
    return std::any_of(
        first, last, [&](const ticked_tag& each) { return each.tag == wanted.tag; });
}

} // namespace

void tag_queue::push(const std::vector<std::vector<ticked_tag>>& ports, bool once)
{
    std::list<ticked_tag> merged;
    for (const std::vector<ticked_tag>& port : ports) {
        const bool may_repeat = once && &port != &ports.front();
        std::copy_if(port.begin(),
                     port.end(),
                     std::back_inserter(merged),
                     [&](const ticked_tag& next) {
                         return !may_repeat || !holds(ports.front(), next);
                     });
    }
    merged.sort(is_earlier); // Stable.
    std::move(merged.begin(), merged.end(), std::back_inserter(d_waiting));
}

std::vector<ticked_tag> tag_queue::take(std::uint64_t end)
{
    std::vector<ticked_tag> taken;
    for (; !d_waiting.empty() && d_waiting.front().tick < end; d_waiting.pop_front()) {
        taken.push_back(std::move(d_waiting.front()));
    }
    return taken;
}

} // namespace gr::gpufft::stream
