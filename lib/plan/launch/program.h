// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/kernel_spec.h"
#include "plan/cost/line_plan.h"
#include "plan/launch/stage.h"
#include "plan/request/framing.h"

#include <string>
#include <vector>

namespace gr::gpufft::plan {

struct launch {
    /// 'kernel' is a template in 'header', a file in lib/kernels.
    launch(const char* header,
           const stage& kernel,
           int threads,
           int resident_blocks = 1,
           std::size_t shared_bytes = 0);

    /// Gives it a block for every 'per_block' of these.
    void cover(const measure& things, std::size_t per_block);
    /// The same for a kernel whose last argument is its number of lines.
    void cover_lines(std::size_t per_unit, std::size_t per_block);

    stage whole() const { return { kernel.type, arguments, kernel.user_texts }; }

    device::kernel_spec kernel;
    argument_list arguments;
    measure blocks;
    std::size_t lines_per_unit = 1;
    std::size_t lines_per_block = 1;
    line_choice choice; ///< With no radices unless the kernel is one pass of a transform.
    /// Scratch that holds the pass's lines one after another, and that nothing reads
    /// later.
    region_ptr spent{};
    std::size_t spent_line_bytes = 0;
};

/// The launches that take a slice of frames from the input ports to the output ports.
struct program {
    template <class Request>
    explicit program(const Request& request)
        : framing(request.framing()), settings(request.settings())
    {}

    std::vector<device::kernel_spec> kernels() const;
    /// Each once.
    std::vector<region_ptr> regions() const;
    /// Makes the launches so far use scratch in place of the input or the output port.
    void divert(enum region::kind port, const region_ptr& target);
    /// Makes the launches so far see each slice as 'view' gives it, for a part of the
    /// work whose frames are not the whole's.
    void reslice(const std::function<slice(slice)>& view);
    /// Appends another's launches, which take the same frames.
    void append(const program& more);
    /// Lowers 'most_units' so that a slice has at most 2^30 of something.
    void count_in_32_bits(std::size_t per_unit);

    plan::framing framing;
    plan::settings settings;
    std::vector<launch> launches;
    /// Frames that are transformed together: a filter's block makes many outputs.
    std::size_t frames_per_unit = 1;
    std::size_t most_units = std::size_t{ 1 } << 30; ///< In a slice.
    /// Of the first port. Above 1 where two samples move in one access.
    std::size_t input_alignment = 1;
    std::size_t output_alignment = 1;
    std::string description;
};

} // namespace gr::gpufft::plan
