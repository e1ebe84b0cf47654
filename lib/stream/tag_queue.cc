// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/tag_queue.h"

#include <algorithm>
#include <iterator>

namespace gr::gpufft::stream {
namespace {

bool is_earlier(const tag_t& a, const tag_t& b) { return a.offset < b.offset; }

bool holds(const std::vector<tag_t>& sorted, const tag_t& tag)
{
    const auto [first, last] =
        std::equal_range(sorted.begin(), sorted.end(), tag, is_earlier);
    return std::find(first, last, tag) != last;
}

} // namespace

void tag_queue::push(const std::vector<tag_t>& first,
                     std::vector<tag_t> second,
                     bool once)
{
    if (once) {
        const auto is_repeat = [&](const tag_t& tag) { return holds(first, tag); };
        second.erase(std::remove_if(second.begin(), second.end(), is_repeat),
                     second.end());
    }
    std::merge(first.begin(),
               first.end(),
               second.begin(),
               second.end(),
               std::back_inserter(d_waiting),
               is_earlier);
}

std::vector<tag_t> tag_queue::take(std::uint64_t first, std::size_t count)
{
    std::vector<tag_t> taken;
    while (!d_waiting.empty() && d_waiting.front().offset < first + count) {
        taken.push_back(std::move(d_waiting.front()));
        taken.back().offset -= first;
        d_waiting.pop_front();
    }
    return taken;
}

} // namespace gr::gpufft::stream
