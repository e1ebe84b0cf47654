// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/kernel_spec.h"
#include "kernels/arguments.h"
#include "plan/line_plan.h"
#include "plan/tables.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gr::gpufft::plan {

/// Where a step's data is. The first two work buffers lie between the passes of an axis,
/// and the last two between axes.
enum class buffer { ports, work_0, work_1, between_0, between_1 };

constexpr std::size_t buffer_count = 5;

using table_set = std::map<kernels::table_role, table>;

/// One launch.
struct step {
    device::kernel_spec kernel;
    std::size_t lines_per_frame = 1;
    std::size_t lines_per_block = 1;
    buffer input = buffer::ports;
    buffer output = buffer::ports;
    table_set tables;
    line_choice choice; ///< With no radices unless the kernel is one pass of a transform.
};

/// All of a program's steps as one launch: see kernels/chain.h.
struct chain {
    device::kernel_spec kernel;
    std::size_t slice_frames = 1;
    std::size_t lag = 1;
};

/// The launches that take a batch of frames from input to output.
struct program {
    std::vector<step> steps;
    std::optional<plan::chain> chain;
    std::array<std::size_t, buffer_count> scratch_bytes{}; ///< Per frame, by buffer.
    std::size_t input_stride = 0;                          ///< Bytes between frames.
    std::size_t input_bytes = 0;                           ///< That one frame reads.
    std::size_t output_bytes = 0;
    std::size_t input_alignment = 1; ///< Above 1 where two samples move in one access.
    std::size_t output_alignment = 1;
    double scale = 1;
    std::string description;

    std::vector<device::kernel_spec> kernels() const
    {
        if (chain) {
            return { chain->kernel };
        }
        std::vector<device::kernel_spec> specs(steps.size());
        std::transform(steps.begin(), steps.end(), specs.begin(), [](const step& pass) {
            return pass.kernel;
        });
        return specs;
    }

    void reserve(buffer which, std::size_t bytes)
    {
        std::size_t& reserved = scratch_bytes.at(static_cast<std::size_t>(which));
        reserved = std::max(reserved, bytes);
    }
};

} // namespace gr::gpufft::plan
