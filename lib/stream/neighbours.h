// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/runtime_types.h>

#include <cstddef>
#include <optional>

/// What a block needs to know of the blocks at the other ends of its rings.
namespace gr::gpufft::stream {

/// Throws std::runtime_error unless the writer can always complete a frame of 'items'.
void require_room_for_frame(buffer& input, std::size_t items);

/// Whether this is our ring, and a reader looks at the item after the one it is given.
/// The stock QT GUI Vector Sink does, and so would draw what is a whole lap old.
bool is_read_ahead(buffer& output);

/// The items left on an input that will get no more.
std::optional<std::size_t> final_items(buffer_reader& input);
/// Whether there are outputs, and every reader of every one has finished.
bool is_unread(block_detail& ports);

} // namespace gr::gpufft::stream
