// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/rate_history.h"

#include <algorithm>

namespace gr::gpufft::stream {

void rate_history::change(std::uint64_t item, double rate)
{
    while (!d_spans.empty() && d_spans.back().first >= item) {
        d_spans.pop_back();
    }
    if (d_spans.empty() || d_spans.back().rate != rate) {
        d_spans.push_back({ item, rate });
    }
    // Within one long average, a mean rate stands for the older changes.
    constexpr std::size_t most_spans = 64;
    if (d_spans.size() > most_spans) {
        const std::uint64_t first = d_spans[1].first, end = d_spans[3].first;
        d_spans[1].rate =
            static_cast<long double>(end - first) / seconds_between(first, end);
        d_spans.erase(d_spans.begin() + 2);
    }
}

long double rate_history::seconds_between(std::uint64_t first, std::uint64_t last) const
{
    const auto [low, high] = std::minmax(first, last);
    long double seconds = 0;
    std::uint64_t end = high;
    for (std::size_t index = d_spans.size(); index-- != 0;) {
        const std::uint64_t start =
            index == 0 ? low : std::clamp(d_spans[index].first, low, end);
        seconds += static_cast<long double>(end - start) / d_spans[index].rate;
        end = start;
    }
    return first <= last ? seconds : -seconds;
}

bool rate_history::changes_by(std::uint64_t item) const
{
    return d_spans.size() > 1 && d_spans[1].first <= item;
}

void rate_history::forget_before(std::uint64_t item)
{
    while (changes_by(item)) {
        d_spans.pop_front();
    }
}

} // namespace gr::gpufft::stream
