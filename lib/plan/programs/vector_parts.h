// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "kernels/vector_sizes.h"
#include "plan/launch/program.h"

#include <string>

/// What the planners of the vector operations share.
namespace gr::gpufft::plan {

/// Launches of vector operations have so many threads in a block.
constexpr int vector_threads = kernels::vector_threads;

unsigned floor_log2(std::size_t value);

/// kernels::vector_slice, for the program's ports and frames of this size.
argument_list vector_slice(const program& whole, std::size_t size);

/// Appends a launch with a block for every 'per_block' things, of 'per_frame' in a frame.
void add_vector_launch(program& whole,
                       const char* header,
                       const stage& kernel,
                       std::size_t per_frame,
                       std::size_t per_block,
                       std::size_t shared_bytes = 0);

/// For any formula in 'header' that kernels::elementwise can run.
void add_elementwise(program& whole, const char* header, const stage& formula);

template <class Request>
program plan_elementwise(const Request& request,
                         const char* name,
                         const stage& formula,
                         const char* header = "formulas.h")
{
    program whole(request);
    add_elementwise(whole, header, formula);
    whole.description = std::string(name) + ": one elementwise pass";
    return whole;
}

} // namespace gr::gpufft::plan
