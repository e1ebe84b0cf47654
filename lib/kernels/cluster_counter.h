// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

namespace gr::gpufft::kernels {

/// The static shared memory in which each block of a cluster counts what it is sent. It
/// is padded, so that the dynamic shared memory behind it starts on a whole row of banks.
constexpr int cluster_counter_bytes = 128;

} // namespace gr::gpufft::kernels
