// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "job.h"

#include <string>

/// Each of these prepares a job: it compiles, plans and computes references. It may run
/// beside others, and gives back the part that must have the machine to itself.
namespace gr::gpufft::bench {

class workbench;

// Rates of kernels are in Gsample/s; 'copy' is the rate that a device copy of the same
// bytes would give. Each also counts its 'frames', and its 'wrong_frames'.

/// A transform beside cuFFT's, or a vector operation: see workload.h.
measurement prepare_kernel(const job& task, workbench& bench);

/// The spectrum of ci16 in one kernel, and as cuFFT between two. Takes size.
measurement prepare_fused_spectrum(const job& task, workbench& bench);

/// Any work of workload.h, over and over for 'soak' milliseconds, untimed.
measurement prepare_soak(const job& task, workbench& bench);

/// work: upload or both_ways. The rate is in GB/s each way.
measurement prepare_link(const job& task, workbench& bench);

/// Adds the link's rate just before or just after a flowgraph, whichever is higher. On a
/// shared host that rate changes from second to second.
measurement beside_link(measurement flowgraph, bool both_ways, workbench& bench);

struct block_settings {
    std::string device;
    bool quick = false;
};

/// work: fft, chain, spectrum or filter, from host to host. Takes size (for a filter,
/// its taps) and side: ours or stock. Ours take batch_bytes, and stock blocks ring_bytes
/// and threads; a spectrum takes input and hop.
measurement prepare_flowgraph(const job& task, const block_settings& settings);

/// work: latency or cpu_use, of an FFT block that is fed slowly. Takes size.
measurement prepare_paced(const job& task, const block_settings& settings);

/// The time to make an FFT block. Takes size.
measurement prepare_making(const job& task, const block_settings& settings);

} // namespace gr::gpufft::bench
