// SPDX-License-Identifier: GPL-3.0-or-later
#include "measurements.h"
#include "plan/vector_parts.h"
#include "reference.h"
#include "workbench.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace gr::gpufft::bench {
namespace {

constexpr std::size_t average = 64;

/// Hann's, scaled so that a full-scale tone reads 0 dB.
std::vector<double> hann_window(std::size_t size)
{
    const auto length = static_cast<double>(size);
    std::vector<double> window(size);
    for (std::size_t i = 0; i < size; ++i) {
        window[i] = (1 - std::cos(2 * M_PI * static_cast<double>(i) / length)) / length;
    }
    return window;
}

plan::vector_plan plan_before(const std::vector<double>& window)
{
    auto plan = plan::plan_elementwise("benchmark.h",
                                       "benchmark::windowed",
                                       window.size(),
                                       sample_format::ci16,
                                       sample_format::cf32);
    const std::vector<float> table(window.begin(), window.end());
    plan.table.resize(table.size() * sizeof(float));
    std::memcpy(plan.table.data(), table.data(), plan.table.size());
    return plan;
}

/// A frame of this one is a whole average.
plan::vector_plan plan_after(std::size_t size)
{
    using namespace plan::vector_parts;
    auto plan = empty_plan(size, sample_format::cf32, sample_format::rf32);
    plan.input_frame_bytes *= average;
    const auto type = instance("benchmark::mean_power", { std::to_string(average) });
    plan.passes.push_back(
        { { "benchmark.h", type, threads, resident_blocks }, size / 2, threads });
    return plan;
}

/// Without cuFFT, our own FFT stands between the two kernels.
class spectrum_trial
{
public:
    spectrum_trial(const job& task, workbench& bench)
        : d_bench(bench),
          d_size(task.size()),
          d_outputs(bench.bytes / (average * d_size * sizeof(std::complex<float>)))
    {
        if (d_outputs == 0 || d_size % 2 != 0) {
            throw std::invalid_argument(
                "the size must be even, and an average must fit the benchmark's buffers");
        }
        d_window = hann_window(d_size);
        plan::spectrum_request request;
        request.size = d_size;
        request.input = sample_format::ci16;
        request.window = d_window;
        request.average = average;
        request.db = true;
        d_fused = bench.engine->make(request);

        d_quantize = bench.engine->make(
            plan::conversion_request{ d_size, sample_format::cf32, sample_format::ci16 });
        d_before = bench.make_own(plan_before(d_window));
        d_after = bench.make_own(plan_after(d_size));
        plan::transform_request transform;
        transform.shape = { d_size };
        transform.axes.resize(1);
        if (bench.cufft) {
            d_cufft = bench.cufft->plan(transform, d_outputs * average);
        } else {
            d_our_fft = bench.engine->make(transform);
        }
    }

    void measure(row& results)
    {
        auto& bench = d_bench;
        const double copy_rate = bench.copy_rate();
        const std::size_t frames = d_outputs * average, samples = frames * d_size;
        // The raw samples and the spectra share a buffer, as each fills half at most.
        void* raw = bench.output->data();
        void* spectra = static_cast<std::byte*>(raw) + bench.bytes / 2;
        void* windowed = bench.spare->data();
        void* bins = bench.second_spare->data();

        d_quantize->run({ { bench.noise_f32->data() }, { raw }, frames });
        const auto expected = last_spectrum(raw);
        bench.stream->zero(spectra, bench.bytes / 2);
        results.add("plan", d_fused->plan());
        results.add_rate("ours", samples, bench.seconds([&] {
            d_fused->add({ { raw }, { spectra }, frames }, d_size);
        }));
        results.add("error", error(spectra, expected));
        results.add("bound", 2.3e-4); // 0.001 dB.

        const auto seconds_of =
            [&](auto& processor, void* in, void* out, std::size_t count) {
                return bench.seconds([&] { processor->run({ { in }, { out }, count }); });
            };
        bench.stream->zero(spectra, bench.bytes / 2);
        const auto before = seconds_of(d_before, raw, windowed, frames);
        const auto between =
            d_cufft ? d_cufft->seconds(bench.repeats, windowed, nullptr, bins)
                    : seconds_of(d_our_fft, windowed, bins, frames);
        const auto after = seconds_of(d_after, bins, spectra, d_outputs);
        const std::string peer = d_cufft ? "cufft" : "unfused";
        results.add_rate(peer,
                         samples,
                         { before.median + between.median + after.median,
                           std::max({ before.spread, between.spread, after.spread }) });
        results.add(peer + "_error", error(spectra, expected));

        const auto share_of_copy = [&](double bytes_per_sample, estimate seconds) {
            return static_cast<double>(samples) * bytes_per_sample / seconds.median /
                   1e9 / copy_rate;
        };
        results.add("before_share", share_of_copy(4 + 8, before));
        results.add("after_share", share_of_copy(8 + 4. / average, after));
    }

private:
    /// As linear power.
    std::vector<double> last_spectrum(const void* raw) const
    {
        const std::size_t samples = average * d_size;
        const auto parts = d_bench.download<std::int16_t>(
            raw, 2 * (d_outputs - 1) * samples, 2 * samples);
        std::vector<std::complex<double>> values(samples);
        for (std::size_t i = 0; i < samples; ++i) {
            values[i] = std::complex<double>(parts[2 * i], parts[2 * i + 1]) *
                        (d_window[i % d_size] / 32768);
        }
        reference_dft(values, { d_size }, false);
        std::vector<double> mean(d_size);
        for (std::size_t i = 0; i < samples; ++i) {
            mean[i % d_size] += std::norm(values[i]) / average;
        }
        return mean;
    }

    double error(const void* spectra, const std::vector<double>& expected) const
    {
        std::vector<double> linear;
        for (const double db :
             d_bench.download<float>(spectra, (d_outputs - 1) * d_size, d_size)) {
            linear.push_back(std::pow(10, db / 10));
        }
        relative_error error;
        error.add(linear, expected);
        return error.value();
    }

    workbench& d_bench;
    std::size_t d_size, d_outputs;
    std::vector<double> d_window;
    std::unique_ptr<engine::spectrum_averager> d_fused;
    std::unique_ptr<engine::frame_processor> d_quantize, d_before, d_our_fft, d_after;
    std::unique_ptr<cufft_plan> d_cufft;
};

} // namespace

measurement prepare_fused_spectrum(const job& task, workbench& bench)
{
    return measurement_of<spectrum_trial>(task, bench);
}

} // namespace gr::gpufft::bench
