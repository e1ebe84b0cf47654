// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "stream/route.h"

#include <gnuradio/buffer_type.h>
#include <gnuradio/runtime_types.h>

#include <optional>

/// What a block does about the rings at its ports, and the blocks beyond them.
namespace gr::gpufft::stream {

/// For our output signatures. It makes a stream::ring, yet equals the stock type: the
/// scheduler hangs or throws when a type of its own has several readers.
buffer_type ring_type();

/// These are for a flowgraph that is starting. Each end of an edge decides alone, from
/// the same facts, whether it stays on the device.
route input_route(const buffer_sptr& input, device::device& gpu);
route output_route(const buffer_sptr& output, device::device& gpu);

/// Whether this is our ring, and a reader looks at the item after the one it is given.
/// The stock QT GUI Vector Sink does, and so would draw what is a whole lap old.
bool is_read_ahead(buffer& output);

/// The items left on the shortest input that will get no more, if there is one.
std::optional<std::size_t> final_items(block_detail& ports);
/// Whether every reader of every output has finished.
bool is_unread(block_detail& ports);

} // namespace gr::gpufft::stream
