// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/operation.h"

#include "device/registry.h"

namespace gr::gpufft::stream {
namespace {

placement place_on(const std::string& name)
{
    const device::selection selected = device::select(name);
    if (!selected.chosen) {
        return { nullptr, nullptr, engine::make_cpu_engine(), selected.why_cpu };
    }
    const std::shared_ptr<device::stream> compute = selected.chosen->make_stream();
    return {
        selected.chosen, compute, engine::make_gpu_engine(selected.chosen, compute), {}
    };
}

} // namespace

operation::operation(const block_options& options, const geometry& frames)
    : d_place(place_on(options.device)),
      d_frames(frames),
      d_limits(choose_batching(frames, options.batch_bytes, d_place.gpu != nullptr))
{}

} // namespace gr::gpufft::stream
