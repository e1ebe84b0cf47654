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

/// The proportions of what goes up the link and what comes down.
struct traffic {
    std::size_t up = 1;
    std::size_t down = 0;
};

/// Adds the rate of the link's busier direction under such traffic, just before or just
/// after a flowgraph, whichever is higher. On a shared host it changes by the second.
measurement beside_link(measurement flowgraph, traffic both, workbench& bench);

struct block_settings {
    std::string device;
    bool quick = false;
};

/// work: fft, chain, spectrum, filter, flow_stft or flow_istft, from host to host. Takes
/// size (for a filter, its taps) and side: ours or stock. Ours take batch_bytes, and
/// stock blocks ring_bytes and threads. A spectrum takes input and hop. The last two
/// overlap by 75%, and have no stock side.
measurement prepare_flowgraph(const job& task, const block_settings& settings);

/// work: latency or cpu_use, of an FFT block that is fed slowly. Takes size.
measurement prepare_paced(const job& task, const block_settings& settings);

/// The time to make an FFT block. Takes size.
measurement prepare_making(const job& task, const block_settings& settings);

/// The time to give an FFT block a new window. Takes size.
measurement prepare_setting(const job& task, const block_settings& settings);

} // namespace gr::gpufft::bench
