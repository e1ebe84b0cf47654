// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/vector_parts.h"

#include <algorithm>

namespace gr::gpufft::plan {

unsigned floor_log2(std::size_t value)
{
    unsigned bits = 0;
    while ((value >>= 1U) != 0) {
        ++bits;
    }
    return bits;
}

argument_list vector_slice(const program& whole, std::size_t size)
{
    const auto input = [&](std::size_t port) {
        return port < whole.framing.inputs.size() ? input_port(port) : nullptr;
    };
    return { input(0), input(1), output_port(0), measure(&slice::frames), size };
}

void add_vector_launch(program& whole,
                       const char* header,
                       const stage& kernel,
                       std::size_t per_frame,
                       std::size_t per_block,
                       std::size_t shared_bytes)
{
    // These kernels only wait for memory: many threads serve them better than registers.
    constexpr int resident_blocks = 5;
    launch made(header, kernel, vector_threads, resident_blocks, shared_bytes);
    made.cover([=](const slice& now) { return now.frames * per_frame; }, per_block);
    whole.launches.push_back(std::move(made));
    const framing& ports = whole.framing;
    whole.count_in_32_bits(
        (ports.inputs.empty() ? ports.outputs : ports.inputs).front().samples);
}

void add_elementwise(program& whole, const char* header, const stage& formula)
{
    const port_shape out = whole.framing.outputs.front();
    const port_shape in =
        whole.framing.inputs.empty() ? out : whole.framing.inputs.front();
    const std::size_t width =
        kernels::pack_bytes / std::max(in.sample_bytes, out.sample_bytes);
    // Narrow loads need more of them in flight.
    const std::size_t packs = in.sample_bytes < out.sample_bytes ? 4 : 2;
    add_vector_launch(whole,
                      header,
                      nest("elementwise", formula, width, packs)
                          .owning(vector_slice(whole, out.samples)),
                      out.samples,
                      vector_threads * width * packs);
}

} // namespace gr::gpufft::plan
