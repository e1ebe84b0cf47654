// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Plain C++, as the planner includes it too.

namespace gr::gpufft::kernels {

/// A smaller team cannot coalesce alone, so its block sweeps all its lines as one run.
constexpr int flat_below = 32;

} // namespace gr::gpufft::kernels
