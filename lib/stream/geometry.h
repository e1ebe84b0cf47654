// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>

namespace gr::gpufft::stream {

/// A block's inputs, or its outputs. The ports of one side are all alike.
struct side {
    std::size_t ports = 0;
    std::size_t item_bytes = 1;
    std::size_t frame_items = 1;
    bool is_split = false; ///< The ports are the two parts of one complex stream.

    std::size_t frame_bytes() const { return frame_items * item_bytes; }
};

/// One input frame gives at most one output frame.
struct geometry {
    side input;
    side output;
    /// Input items that a chunk needs to be efficient, where that is more than a frame.
    std::size_t efficient_items = 0;
};

/// In items, each a whole number of frames.
struct side_limits {
    std::size_t batch = 0; ///< The most in flight.
    std::size_t chunk = 0; ///< The most in one chunk.
};

struct batching {
    side_limits input;
    side_limits output;
    std::size_t depth = 1; ///< The most chunks in flight.
};

constexpr std::size_t max_batch_bytes = std::size_t{ 1 } << 30;

/// 'batch_bytes' is 0 for the default. Work on a device is cut into overlapping chunks.
batching choose_batching(const geometry& frames, std::size_t batch_bytes, bool on_device);

} // namespace gr::gpufft::stream
