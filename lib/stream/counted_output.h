// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/geometry.h"

#include <cstring>
#include <stdexcept>
#include <vector>

namespace gr::gpufft::stream {

/// Receives a chunk's results for an output whose processor says how many records it has.
class counted_output
{
public:
    counted_output(const port& shape, std::size_t most_results)
        : d_shape(shape), d_results(shape.is_counted ? most_results * shape.bytes : 0)
    {}

    void* data() { return d_results.data(); }

    /// Calls take(record) for each record of the first few results.
    template <class Take>
    void for_each_record(std::size_t results, const Take& take) const
    {
        for (std::size_t result = 0; result < results; ++result) {
            const std::byte* const first = &d_results[result * d_shape.bytes];
            std::uint64_t count = 0;
            std::memcpy(&count, first, sizeof count);
            if (count > d_shape.items) {
                throw std::runtime_error(
                    "a result has more records than its output holds");
            }
            for (std::size_t record = 0; record < count; ++record) {
                take(first + sizeof count + record * d_shape.item_bytes);
            }
        }
    }

private:
    port d_shape;
    std::vector<std::byte> d_results;
};

} // namespace gr::gpufft::stream
