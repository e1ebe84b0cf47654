// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/gpu/vector_processors.h"

#include "engine/gpu/upload.h"

#include <algorithm>
#include <utility>

namespace gr::gpufft::engine {
namespace {

/// A port that an operation does not have stays null.
template <class Byte, class Void>
Void* advanced(Void* port, std::size_t bytes)
{
    return port == nullptr ? nullptr : static_cast<Byte*>(port) + bytes;
}

class vector_processor : public frame_processor
{
public:
    vector_processor(device::device& gpu, device::stream& stream, plan::vector_plan plan)
        : d_stream(stream), d_plan(std::move(plan))
    {
        std::vector<device::kernel_spec> specs;
        specs.reserve(d_plan.passes.size());
        for (const auto& pass : d_plan.passes) {
            specs.push_back(pass.kernel);
        }
        d_kernels = gpu.load(specs);
        if (const auto table = std::exchange(d_plan.table, {}); !table.empty()) {
            d_table = upload_table(gpu, table.data(), table.size());
            d_plan.arguments.table = d_table->data();
        }
        if (d_plan.partials_bytes > 0) {
            d_partials = gpu.allocate(d_plan.partials_bytes);
            d_plan.arguments.partials = d_partials->data();
        }
    }

    void run(const batch& work) override
    {
        for (std::size_t done = 0; done < work.frames; done += d_plan.frames_per_launch) {
            const std::size_t frames =
                std::min(work.frames - done, d_plan.frames_per_launch);
            const std::size_t skipped = done * d_plan.input_frame_bytes;
            auto job = d_plan.arguments;
            job.a = advanced<const std::byte>(work.inputs[0], skipped);
            job.b = advanced<const std::byte>(work.inputs[1], skipped);
            job.output =
                advanced<std::byte>(work.outputs[0], done * d_plan.output_frame_bytes);
            job.frames = static_cast<long long>(frames);
            job.first_row = static_cast<unsigned>((work.first_frame + done) % job.size);
            for (std::size_t i = 0; i < d_kernels.size(); ++i) {
                d_stream.launch(
                    *d_kernels[i], d_plan.passes[i].blocks(frames), &job, sizeof job);
            }
        }
    }

    std::string plan() const override { return d_plan.description; }

private:
    device::stream& d_stream;
    plan::vector_plan d_plan;
    std::vector<std::shared_ptr<const device::kernel>> d_kernels;
    std::unique_ptr<device::memory> d_table, d_partials;
};

} // namespace

std::unique_ptr<frame_processor>
make_gpu_processor(device::device& gpu, device::stream& stream, plan::vector_plan plan)
{
    return std::make_unique<vector_processor>(gpu, stream, std::move(plan));
}

} // namespace gr::gpufft::engine
