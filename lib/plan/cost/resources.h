// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/limits.h"
#include "plan/cost/line_plan.h"

/// What a line plan asks of a processor, estimated before anything is compiled.
namespace gr::gpufft::plan {

/// Whether one kernel on this device can have a butterfly for each of the length's
/// primes.
bool has_butterflies(const device::limits& limits, std::size_t length);

/// Arithmetic instructions in one butterfly of kernels/butterfly.h.
int butterfly_operations(int radix);

/// The most elements that a thread holds in any pass.
int elements_per_thread(int length, const std::vector<int>& radices, int team);

/// The fewest registers per thread that are likely to avoid spills.
int registers_needed(const line_task& task, const line_plan& plan);

/// Of one scheduler, which all its warps share.
int registers_per_lane(const device::limits& limits);

/// Per thread, if this many blocks are to be resident.
int registers_available(const device::limits& limits, int threads, int blocks);

/// The most elements of shared memory that one line may take, padding included.
int shared_elements_bound(const line_task& task, const line_plan& plan);

/// How many blocks fit a processor with this much shared memory each; 0 if none.
int blocks_that_share(const device::limits& limits, std::size_t shared_bytes);

/// How many blocks fit a processor with this many registers per thread; 0 if none.
int blocks_that_fit(const device::limits& limits,
                    const line_task& task,
                    const line_plan& plan,
                    int registers);

} // namespace gr::gpufft::plan
