// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"

#include <cstddef>
#include <memory>

namespace gr::gpufft::stream {

/// Pins a ring for as long as the result lives, and keeps the ring alive for as long. A
/// driver pins a range once, so the blocks at a ring share one pin. Null if it is
/// refused, and otherwise points at 'start'.
std::shared_ptr<void> share_pin(device::device& gpu,
                                std::shared_ptr<const void> ring,
                                void* start,
                                std::size_t bytes);

} // namespace gr::gpufft::stream
