// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the vector operations and their planner agree on. Plain C++.

namespace gr::gpufft::kernels {

constexpr int vector_threads = 256;

/// The widest access that a thread can make.
constexpr int pack_bytes = 16;

/// The most that a reduction's partial result takes.
constexpr int partial_bytes = 24;

} // namespace gr::gpufft::kernels
