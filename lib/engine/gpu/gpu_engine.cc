// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/engine.h"

#include "device/environment.h"
#include "engine/gpu/fft_processors.h"
#include "engine/gpu/gpu_averager.h"
#include "engine/gpu/vector_processors.h"

namespace gr::gpufft::engine {

namespace {

/// Less what GPUFFT_DISABLE names.
device::limits allowed(device::limits limits)
{
    for (const std::string& word : device::environment_list("GPUFFT_DISABLE", ',')) {
        if (word == "clusters") {
            limits.cluster_blocks = 1;
        } else if (word == "chains") {
            limits.cache_bytes = 0;
        } else {
            throw std::invalid_argument("GPUFFT_DISABLE holds '" + word +
                                        "', but must be 'clusters', 'chains' or "
                                        "'clusters,chains'");
        }
    }
    return limits;
}

class gpu_engine : public engine
{
public:
    gpu_engine(std::shared_ptr<device::device> gpu,
               std::shared_ptr<device::stream> stream)
        : d_gpu(std::move(gpu)),
          d_stream(std::move(stream)),
          d_limits(allowed(d_gpu->limits()))
    {}

    /// Plans again, with smaller clusters or none, for as long as the device refuses one.
    template <class Make>
    auto with_clusters_that_fit(const Make& make) const
    {
        for (device::limits limits = d_limits;;) {
            try {
                return make(plan::cost_model(limits));
            } catch (const device::cluster_refused& refused) {
                limits.cluster_blocks = refused.blocks / 2;
            }
        }
    }

    std::unique_ptr<frame_processor> make(const plan::frame_request& request) override
    {
        return with_clusters_that_fit([&](const plan::cost_model& model) {
            return std::visit(
                [&](const auto& which) { return make_processor(model, which); }, request);
        });
    }

    std::unique_ptr<spectrum_averager>
    make(const plan::spectrum_request& request) override
    {
        return with_clusters_that_fit([&](const plan::cost_model& model) {
            return make_gpu_averager(*d_gpu, *d_stream, model, request);
        });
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

    processor make_processor(const plan::cost_model& model,
                             const plan::transform_request& request) const
    {
        plan::route_planner routes(model);
        return make_gpu_processor(*d_gpu, *d_stream, plan_transform(routes, request));
    }

    processor make_processor(const plan::cost_model& model,
                             const plan::convolution_request& request) const
    {
        plan::route_planner routes(model);
        return make_gpu_processor(*d_gpu, *d_stream, plan_convolution(routes, request));
    }

    processor make_processor(const plan::cost_model& model,
                             const plan::filter_request& request) const
    {
        plan::route_planner routes(model);
        return make_gpu_processor(
            *d_gpu, *d_stream, request, plan_filter(routes, request));
    }

    template <class VectorRequest>
    processor make_processor(const plan::cost_model& /*model*/,
                             const VectorRequest& request) const
    {
        return make_gpu_processor(*d_gpu, *d_stream, request);
    }

    std::shared_ptr<device::device> d_gpu;
    std::shared_ptr<device::stream> d_stream;
    device::limits d_limits;
};

} // namespace

std::unique_ptr<engine> make_gpu_engine(std::shared_ptr<device::device> gpu,
                                        std::shared_ptr<device::stream> stream)
{
    return std::make_unique<gpu_engine>(std::move(gpu), std::move(stream));
}

} // namespace gr::gpufft::engine
