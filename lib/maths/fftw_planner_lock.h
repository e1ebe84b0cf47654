// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <mutex>

namespace gr::gpufft::maths {

/// FFTW's planner is global and shared with the stock blocks: hold this to make or
/// destroy a plan.
[[nodiscard]] std::unique_lock<std::mutex> lock_fftw_planner();

} // namespace gr::gpufft::maths
