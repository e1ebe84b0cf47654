// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/engine.h"

#include <memory>

/// The vector operations on a GPU. The device and the stream must outlive a processor.
namespace gr::gpufft::engine {

std::unique_ptr<frame_processor> make_gpu_processor(device::device& gpu,
                                                    device::stream& stream,
                                                    const plan::product_request& request);
std::unique_ptr<frame_processor> make_gpu_processor(device::device& gpu,
                                                    device::stream& stream,
                                                    const plan::reorder_request& request);
std::unique_ptr<frame_processor> make_gpu_processor(
    device::device& gpu, device::stream& stream, const plan::conversion_request& request);
std::unique_ptr<frame_processor> make_gpu_processor(device::device& gpu,
                                                    device::stream& stream,
                                                    const plan::math_request& request);
std::unique_ptr<frame_processor> make_gpu_processor(
    device::device& gpu, device::stream& stream, const plan::identity_request& request);

} // namespace gr::gpufft::engine
