// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/request/framing.h"

#include <gnuradio/gpufft/types.h>

#include <cstddef>
#include <vector>

namespace gr::gpufft::stream {

/// A port as the scheduler sees it.
struct port {
    std::size_t item_bytes = 1;
    /// In each tick of an input, or each result of an output; the most, if it is counted.
    std::size_t items = 1;
    std::size_t bytes = 1; ///< Likewise, as the processor has them.
    bool is_counted = false;
};

/// In ticks for the inputs, and in results for the outputs.
struct allowance {
    std::size_t batch = 0; ///< The most in flight.
    std::size_t chunk = 0; ///< The most in one chunk.
};

/// A block's ports, and how much may be in flight on them.
struct geometry {
    /// The last 'message_outputs' are counted, and become messages. 'batch_bytes' is 0
    /// for the default. Work on a device is cut into overlapping chunks.
    geometry(const plan::framing& cuts,
             ports kind,
             std::size_t message_outputs,
             std::size_t batch_bytes,
             bool on_device);

    /// The items in a result, if every stream output has so many; else 1.
    std::size_t output_multiple() const;
    /// Whether the stream outputs differ in their rates, or any is counted.
    bool has_uneven_outputs() const;
    /// In a batch, on the input that has the most.
    std::size_t input_batch_items() const;

    std::vector<port> inputs;
    std::vector<port> outputs;
    std::size_t stream_outputs;
    std::size_t padding; ///< Items at the end of an input that its last tick may lack.
    bool is_split;
    bool reads_piecemeal;
    allowance taken;
    allowance made;
    std::size_t depth = 1; ///< The most chunks in flight.
};

constexpr std::size_t max_batch_bytes = std::size_t{ 1 } << 30;

} // namespace gr::gpufft::stream
