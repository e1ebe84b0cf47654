// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/device.h"
#include "engine/engine.h"
#include "plan/program.h"

#include <array>
#include <memory>
#include <vector>

namespace gr::gpufft::engine {

/// Device memory that is replaced by a larger piece when a batch needs one.
class growing_memory
{
public:
    growing_memory(device::device& gpu, device::stream& stream)
        : d_gpu(gpu), d_stream(stream)
    {}

    /// Growing loses the contents, and waits for the work that uses them.
    char* at_least(std::size_t bytes);

private:
    device::device& d_gpu;
    device::stream& d_stream;
    std::unique_ptr<device::memory> d_memory;
    std::size_t d_bytes = 0;
};

/// A program on a device: its kernels, tables and scratch memory.
class loaded_program
{
public:
    /// Throws device::error, with both sizes, if one frame's worth does not fit.
    loaded_program(device::device& gpu,
                   device::stream& stream,
                   const plan::program& plan);

    /// The most frames that one launch() may take.
    std::size_t frames_at_once() const { return d_frames_at_once; }

    /// Queues every step. 'common' holds what the plan leaves to the caller.
    void launch(const batch& work, const kernels::transform_arguments& common = {});

    /// One step's arguments, for a kernel that takes more than these.
    kernels::transform_arguments
    arguments(std::size_t step, const batch& work, kernels::transform_arguments common);

    void launch_step(std::size_t step,
                     std::size_t lines,
                     const void* argument,
                     std::size_t argument_bytes);

private:
    struct loaded_step {
        std::shared_ptr<const device::kernel> kernel;
        std::size_t lines_per_frame;
        std::size_t lines_per_block;
        plan::buffer input;
        plan::buffer output;
        std::array<const void*, kernels::table_roles> tables;
    };

    void launch_chain(const plan::chain& chain, const batch& work);

    device::stream& d_stream;
    std::optional<plan::chain> d_chain;
    double d_scale;
    std::array<std::size_t, plan::buffer_count> d_scratch_offsets{}; ///< Per frame.
    std::size_t d_scratch_per_frame = 0;
    std::size_t d_frames_at_once = 0;
    std::vector<loaded_step> d_steps;
    std::vector<std::unique_ptr<device::memory>> d_tables;
    growing_memory d_scratch;
    growing_memory d_counters;
};

} // namespace gr::gpufft::engine
