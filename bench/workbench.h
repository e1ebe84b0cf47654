// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "cufft_peer.h"
#include "engine/engine.h"
#include "job.h"
#include "plan/programs/planner.h"

#include <functional>
#include <memory>
#include <optional>

namespace gr::gpufft::bench {

/// A GPU with random data on it, and a stopwatch. Every buffer is 'bytes' long.
class workbench
{
public:
    workbench(std::shared_ptr<device::device> chosen, bool quick);

    /// For a kernel whose header is in bench/kernels.
    std::shared_ptr<const device::kernel> load_own(device::kernel_spec kernel) const;
    /// For a plan whose one kernel is.
    std::unique_ptr<gpufft::engine::processor> make_own(plan::program plan) const;

    using task = std::function<void()>;

    /// Times each of several runs of 'work', queued back to back after an untimed one.
    estimate seconds(const task& work) const;
    /// The same, with untimed work before and after each run.
    estimate seconds(const task& before, const task& work, const task& after) const;
    /// GB/s read plus written by the faster of the driver's copy and a copy kernel.
    /// The first call measures it, and overwrites 'output'.
    double copy_rate();

    template <class T>
    std::vector<T> download(const void* array, std::size_t first, std::size_t count) const
    {
        std::vector<T> values(count);
        stream->download(
            values.data(), static_cast<const T*>(array) + first, count * sizeof(T));
        stream->synchronize();
        return values;
    }

    const std::shared_ptr<device::device> gpu;
    const std::shared_ptr<device::stream> stream;
    const std::unique_ptr<engine::engine> engine;
    const std::size_t bytes;
    const int repeats;
    /// The sequence of noise.h. Nothing writes it.
    const std::unique_ptr<device::memory> noise_f32;
    const std::unique_ptr<device::memory> input, output, spare, second_spare;
    /// Null where there is no cuFFT, for the reason in 'why_no_cufft'.
    std::unique_ptr<cufft_peer> cufft;
    std::string why_no_cufft;

private:
    std::optional<double> d_copy_rate;
};

} // namespace gr::gpufft::bench
