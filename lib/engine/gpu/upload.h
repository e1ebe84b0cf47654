// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"

#include <cstddef>
#include <memory>

namespace gr::gpufft::engine {

/// Copies a table to the device and waits for it. It uses a stream of its own, as another
/// thread may be queueing work on the engine's.
std::unique_ptr<device::memory>
upload_table(device::device& gpu, const void* host, std::size_t bytes);

} // namespace gr::gpufft::engine
