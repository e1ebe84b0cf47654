// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"

#include <iosfwd>
#include <regex>

namespace gr::gpufft::tune {

/// Times many plans that the cost model thinks nearly the best, and writes samples.
/// Only jobs whose names match are run.
void sweep(device::device& gpu,
           double seconds,
           unsigned seed,
           const std::regex& wanted,
           std::ostream& out);

} // namespace gr::gpufft::tune
