// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"

#include <cstddef>
#include <memory>

namespace gr::gpufft::stream {

/// A ring's items on the device: item i of the stream is at i % items.
struct mirror {
    std::unique_ptr<device::memory> memory;
    std::size_t items = 0;
};

/// How a port's items pass between its ring and the device, while a flowgraph runs.
struct edge {
    /// Set if a block at the other end is on the same device.
    std::shared_ptr<const mirror> resident;
    /// Whether the items are in the ring's host memory, or must get there.
    bool through_host = true;
    /// Points at the ring's start. Null if it is not pinned: its items are then bounced.
    std::shared_ptr<void> pin;
};

} // namespace gr::gpufft::stream
