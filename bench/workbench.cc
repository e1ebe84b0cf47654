// SPDX-License-Identifier: GPL-3.0-or-later
#include "workbench.h"

#include "device/kernel_headers.h"
#include "device/parallel.h"
#include "engine/gpu/executor.h"
#include "engine/gpu/upload.h"
#include "noise.h"

#include <algorithm>
#include <utility>

namespace gr::gpufft::bench {

/// The headers in bench/kernels, embedded by the build.
const device::header_map& kernel_headers();

namespace {

/// Ten times the largest L2 cache, and less on a small card.
std::size_t buffer_bytes(const device::device& gpu, bool quick)
{
    std::size_t bytes = quick ? 1 << 20 : 512 << 20;
    while (bytes > gpu.free_bytes() / 12) {
        bytes /= 2;
    }
    return bytes;
}

std::unique_ptr<device::memory> upload_noise(device::device& gpu, std::size_t bytes)
{
    constexpr std::size_t parts = 64;
    const std::size_t count = bytes / sizeof(float);
    // Left unset, so that each page is first touched by the thread that fills it.
    const std::unique_ptr<float[]> values(new float[count]);
    device::in_parallel(parts, [&](std::size_t part) {
        for (std::size_t i = count * part / parts; i < count * (part + 1) / parts; ++i) {
            values[i] = noise<float>(i);
        }
    });
    return engine::upload_table(gpu, values.get(), bytes);
}

} // namespace

workbench::workbench(std::shared_ptr<device::device> chosen, bool quick)
    : gpu(std::move(chosen)),
      stream(gpu->make_stream()),
      engine(engine::make_gpu_engine(gpu, stream)),
      bytes(buffer_bytes(*gpu, quick)),
      repeats(quick ? 1 : 11),
      noise_f32(upload_noise(*gpu, bytes)),
      input(gpu->allocate(bytes)),
      output(gpu->allocate(bytes)),
      spare(gpu->allocate(bytes)),
      second_spare(gpu->allocate(bytes))
{
    try {
        cufft = load_cufft(*gpu);
    } catch (const std::runtime_error& error) {
        why_no_cufft = error.what();
    }
}

std::shared_ptr<const device::kernel>
workbench::load_own(device::kernel_spec kernel) const
{
    kernel.own_headers = kernel_headers();
    return gpu->load({ kernel }).front();
}

std::unique_ptr<engine::processor> workbench::make_own(plan::program plan) const
{
    plan.launches.at(0).kernel.own_headers = kernel_headers();
    return engine::make_executor(*gpu, *stream, plan);
}

estimate workbench::seconds(const task& work) const
{
    work();
    return seconds([] {}, work, [] {});
}

estimate workbench::seconds(const task& before, const task& work, const task& after) const
{
    std::vector<std::unique_ptr<device::event>> starts, ends;
    for (int i = 0; i < repeats; ++i) {
        starts.push_back(gpu->make_event(true));
        ends.push_back(gpu->make_event(true));
    }
    for (int i = 0; i < repeats; ++i) {
        before();
        stream->record(*starts[i]);
        work();
        stream->record(*ends[i]);
        after();
    }
    stream->synchronize();
    std::vector<double> times(repeats);
    for (int i = 0; i < repeats; ++i) {
        times[i] = ends[i]->seconds_since(*starts[i]);
    }
    return estimate_of(times);
}

double workbench::copy_rate()
{
    if (!d_copy_rate) {
        const auto kernel = engine->make(plan::conversion_request{ 1 });
        const engine::chunk all{ { noise_f32->data() },
                                 { output->data() },
                                 bytes / sizeof(std::complex<float>) };
        const auto fastest = [&] {
            return std::min(seconds([&] { kernel->run(all); }).median,
                            seconds([&] {
                                stream->copy(all.outputs[0], all.inputs[0], bytes);
                            }).median);
        };
        // An idle GPU takes some milliseconds to raise its clocks.
        for (int i = 1; i < repeats; ++i) {
            fastest();
        }
        d_copy_rate = 2 * static_cast<double>(bytes) / fastest() / 1e9;
    }
    return *d_copy_rate;
}

} // namespace gr::gpufft::bench
