// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"

#include <iosfwd>

namespace gr::gpufft::tune {

/// Times many plans that the cost model thinks nearly the best, and writes samples.
void sweep(device::device& gpu, double seconds, unsigned seed, std::ostream& out);

} // namespace gr::gpufft::tune
