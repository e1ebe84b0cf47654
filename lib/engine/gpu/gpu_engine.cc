// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/engine.h"

#include "engine/gpu/fft_processors.h"
#include "engine/gpu/gpu_averager.h"
#include "engine/gpu/vector_processors.h"

namespace gr::gpufft::engine {

namespace {

class gpu_engine : public engine
{
public:
    gpu_engine(std::shared_ptr<device::device> gpu,
               std::shared_ptr<device::stream> stream)
        : d_gpu(std::move(gpu)), d_stream(std::move(stream)), d_model(d_gpu->limits())
    {}

    std::unique_ptr<frame_processor> make(const plan::frame_request& request) override
    {
        return std::visit([this](const auto& which) { return make_processor(which); },
                          request);
    }

    std::unique_ptr<spectrum_averager>
    make(const plan::spectrum_request& request) override
    {
        return make_gpu_averager(*d_gpu, *d_stream, d_model, request);
    }

    std::unique_ptr<device::memory> allocate(std::size_t bytes) override
    {
        return d_gpu->allocate(bytes);
    }

    void copy(void* target, const void* source, std::size_t bytes) override
    {
        d_stream->copy(target, source, bytes);
    }

    void zero(void* target, std::size_t bytes) override { d_stream->zero(target, bytes); }

private:
    using processor = std::unique_ptr<frame_processor>;

    processor make_processor(const plan::transform_request& request) const
    {
        plan::route_planner routes(d_model);
        return make_gpu_processor(*d_gpu, *d_stream, plan_transform(routes, request));
    }

    processor make_processor(const plan::convolution_request& request) const
    {
        plan::route_planner routes(d_model);
        return make_gpu_processor(*d_gpu, *d_stream, plan_convolution(routes, request));
    }

    processor make_processor(const plan::filter_request& request) const
    {
        plan::route_planner routes(d_model);
        return make_gpu_processor(
            *d_gpu, *d_stream, request, plan_filter(routes, request));
    }

    template <class VectorRequest>
    processor make_processor(const VectorRequest& request) const
    {
        return make_gpu_processor(*d_gpu, *d_stream, request);
    }

    std::shared_ptr<device::device> d_gpu;
    std::shared_ptr<device::stream> d_stream;
    plan::cost_model d_model;
};

} // namespace

std::unique_ptr<engine> make_gpu_engine(std::shared_ptr<device::device> gpu,
                                        std::shared_ptr<device::stream> stream)
{
    return std::make_unique<gpu_engine>(std::move(gpu), std::move(stream));
}

} // namespace gr::gpufft::engine
