// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/gpu/fft_processors.h"

#include "engine/gpu/loaded_program.h"
#include "plan/factors.h"
#include "plan/formats.h"

#include <algorithm>
#include <cstdint>

namespace gr::gpufft::engine {

namespace {

bool is_aligned(const void* address, std::size_t alignment)
{
    return reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
}

class transform_processor : public frame_processor
{
public:
    transform_processor(device::device& gpu,
                        device::stream& stream,
                        const plan::program& plan)
        : d_stream(stream),
          d_plan(plan),
          d_loaded(gpu, stream, plan),
          d_realigned(gpu, stream)
    {
        d_plan.steps.clear(); // Their recipes can hold gigabytes.
    }

    void run(const batch& work) override
    {
        for (std::size_t done = 0; done < work.frames;) {
            batch slice =
                advanced(work, done * d_plan.input_stride, done * d_plan.output_bytes);
            slice.frames = std::min(work.frames - done, d_loaded.frames_at_once());
            launch_aligned(slice);
            done += slice.frames;
        }
    }

    std::string plan() const override { return d_plan.description; }

private:
    /// Real samples move in pairs, so a stream that starts on an odd one takes a detour.
    /// That is rare, and cheaper than a branch in every kernel.
    void launch_aligned(batch slice)
    {
        if (!is_aligned(slice.inputs[0], d_plan.input_alignment)) {
            const std::size_t bytes =
                (slice.frames - 1) * d_plan.input_stride + d_plan.input_bytes;
            void* aligned = d_realigned.at_least(bytes);
            d_stream.copy(aligned, slice.inputs[0], bytes);
            slice.inputs[0] = aligned;
        }
        void* const output = slice.outputs[0];
        const std::size_t output_bytes = slice.frames * d_plan.output_bytes;
        if (!is_aligned(output, d_plan.output_alignment)) {
            slice.outputs[0] = d_realigned.at_least(output_bytes);
        }
        d_loaded.launch(slice);
        if (slice.outputs[0] != output) {
            d_stream.copy(output, slice.outputs[0], output_bytes);
        }
    }

    device::stream& d_stream;
    plan::program d_plan;
    loaded_program d_loaded;
    growing_memory d_realigned; ///< A transform has real samples on one side at most.
};

class filter_processor : public frame_processor
{
public:
    filter_processor(device::device& gpu,
                     device::stream& stream,
                     const plan::filter_request& request,
                     const plan::filter_program& plan)
        : d_taps(request.taps.size()),
          d_decimation(request.decimation),
          d_sample_bytes(plan::traits(request.format).bytes),
          d_outputs_per_block(plan.outputs_per_block),
          d_description(plan.blocks.description),
          d_loaded(gpu, stream, plan.blocks)
    {}

    void run(const batch& work) override
    {
        const std::size_t most = d_loaded.frames_at_once() * d_outputs_per_block;
        for (std::size_t done = 0; done < work.frames; done += most) {
            const std::size_t outputs = std::min(work.frames - done, most);
            batch blocks = advanced(
                work, done * d_decimation * d_sample_bytes, done * d_sample_bytes);
            blocks.frames = plan::divide_up(outputs, d_outputs_per_block);
            kernels::transform_arguments common{};
            const std::size_t hop = d_outputs_per_block * d_decimation;
            const std::size_t inputs = (outputs - 1) * d_decimation + d_taps;
            common.hop = static_cast<long long>(hop);
            common.input_count = static_cast<long long>(inputs);
            common.output_count = static_cast<long long>(outputs);
            common.history = static_cast<int>(d_taps - 1);
            d_loaded.launch(blocks, common);
        }
    }

    std::string plan() const override { return d_description; }

private:
    std::size_t d_taps;
    std::size_t d_decimation;
    std::size_t d_sample_bytes;
    std::size_t d_outputs_per_block;
    std::string d_description;
    loaded_program d_loaded;
};

} // namespace

std::unique_ptr<frame_processor>
make_gpu_processor(device::device& gpu, device::stream& stream, const plan::program& plan)
{
    return std::make_unique<transform_processor>(gpu, stream, plan);
}

std::unique_ptr<frame_processor> make_gpu_processor(device::device& gpu,
                                                    device::stream& stream,
                                                    const plan::filter_request& request,
                                                    const plan::filter_program& plan)
{
    return std::make_unique<filter_processor>(gpu, stream, request, plan);
}

} // namespace gr::gpufft::engine
