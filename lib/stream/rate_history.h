// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <deque>

namespace gr::gpufft::stream {

/// A stream's rate, in items a second, as it changes from item to item. The first rate
/// also holds before it was told.
class rate_history
{
public:
    bool empty() const { return d_spans.empty(); }
    void clear() { d_spans.clear(); }
    /// From this item on, whatever was told of later ones.
    void change(std::uint64_t item, double rate);
    /// Negative if 'last' comes first. The history must not be empty.
    long double seconds_between(std::uint64_t first, std::uint64_t last) const;
    /// Whether forget_before() would forget anything.
    bool changes_by(std::uint64_t item) const;
    void forget_before(std::uint64_t item);

private:
    struct span {
        std::uint64_t first;
        long double rate;
    };

    std::deque<span> d_spans;
};

} // namespace gr::gpufft::stream
