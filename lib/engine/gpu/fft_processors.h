// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/engine.h"
#include "plan/planner.h"

#include <memory>

/// Run planned programs. The device and the stream must outlive what is made here.
namespace gr::gpufft::engine {

/// For a transform or a convolution.
std::unique_ptr<frame_processor> make_gpu_processor(device::device& gpu,
                                                    device::stream& stream,
                                                    const plan::program& plan);

std::unique_ptr<frame_processor> make_gpu_processor(device::device& gpu,
                                                    device::stream& stream,
                                                    const plan::filter_request& request,
                                                    const plan::filter_program& plan);

} // namespace gr::gpufft::engine
