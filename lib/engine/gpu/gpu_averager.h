// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/engine.h"
#include "plan/cost_model.h"

#include <memory>

namespace gr::gpufft::engine {

/// The device, the stream and the model must outlive the averager.
std::unique_ptr<spectrum_averager>
make_gpu_averager(device::device& gpu,
                  device::stream& stream,
                  const plan::cost_model& model,
                  const plan::spectrum_request& request);

} // namespace gr::gpufft::engine
