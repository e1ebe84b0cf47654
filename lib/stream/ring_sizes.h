// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/block.h>

#include <cstddef>
#include <vector>

namespace gr::gpufft::stream {

/// The scheduler stores the size of each ring that it makes as its writer's
/// max_output_buffer. The next start() takes that for a request, and warns if a ring
/// then comes out different.
class ring_sizes
{
public:
    /// Puts back what the user asked for: at the block's outputs, and at the writers of
    /// input rings that will grow to hold two batches of this many items.
    void forget_earlier_runs(gr::block& owner, std::size_t input_batch);

private:
    std::vector<long> d_requested; ///< For each output.
};

} // namespace gr::gpufft::stream
