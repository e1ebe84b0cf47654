// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/tag_queue.h"

#include <algorithm>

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

void tag_queue::push(const std::vector<std::vector<tag_t>>& of_each_port, bool once)
{
    const auto known = static_cast<std::ptrdiff_t>(d_waiting.size());
    for (std::size_t port = 0; port < of_each_port.size(); ++port) {
        for (const tag_t& tag : of_each_port[port]) {
            if (!once || port == 0 || !holds(of_each_port[0], tag)) {
                d_waiting.push_back(tag);
            }
        }
    }
    if (of_each_port.size() > 1) {
        std::stable_sort(d_waiting.begin() + known, d_waiting.end(), is_earlier);
    }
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
