// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/cost_model.h"
#include "samples.h"

#include <iosfwd>

namespace gr::gpufft::tune {

/// The weights that rank the samples best, starting from the device's present ones, and
/// the fastest plan of each class. How well the weights do is written to 'report'.
plan::tuning fit(const device::limits& limits,
                 const std::vector<sample>& samples,
                 std::ostream& report);

} // namespace gr::gpufft::tune
