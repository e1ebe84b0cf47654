// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/engine.h"
#include "plan/vector_plan.h"

#include <memory>

/// The vector operations on a GPU. The device and the stream must outlive a processor.
namespace gr::gpufft::engine {

std::unique_ptr<frame_processor>
make_gpu_processor(device::device& gpu, device::stream& stream, plan::vector_plan plan);

/// For a product, reorder, conversion, math or identity request.
template <class Request>
auto make_gpu_processor(device::device& gpu,
                        device::stream& stream,
                        const Request& request)
    -> decltype(make_gpu_processor(gpu, stream, plan::plan_vector(request)))
{
    return make_gpu_processor(gpu, stream, plan::plan_vector(request));
}

} // namespace gr::gpufft::engine
