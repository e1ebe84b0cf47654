// SPDX-License-Identifier: GPL-3.0-or-later
#include "endpoints.h"
#include "measurements.h"

#include <gnuradio/blocks/complex_to_mag_squared.h>
#include <gnuradio/blocks/integrate.h>
#include <gnuradio/blocks/interleaved_char_to_complex.h>
#include <gnuradio/blocks/interleaved_short_to_complex.h>
#include <gnuradio/blocks/multiply_const_v.h>
#include <gnuradio/blocks/nlog10_ff.h>
#include <gnuradio/blocks/stream_to_vector.h>
#include <gnuradio/fft/fft_v.h>
#include <gnuradio/fft/window.h>
#include <gnuradio/filter/fft_filter_ccc.h>
#include <gnuradio/gpufft/fft.h>
#include <gnuradio/gpufft/fft_filter.h>
#include <gnuradio/gpufft/istft.h>
#include <gnuradio/gpufft/multiply.h>
#include <gnuradio/gpufft/spectrum.h>
#include <gnuradio/gpufft/stft.h>

#include <algorithm>

namespace gr::gpufft::bench {
namespace {

constexpr int average = 64;

/// For frames that overlap by 75%.
std::size_t quarter_of(const job& task) { return (task.size() + 3) / 4; }

template <class Options>
Options options_for(const job& task, const block_settings& settings)
{
    Options options;
    options.device = settings.device;
    options.batch_bytes = task.number("batch_bytes");
    return options;
}

block_chain our_blocks(const job& task, const block_settings& settings)
{
    const std::size_t size = task.size();
    if (task.work() == "filter") {
        return { fft_filter_ccc::make(1,
                                      complex_noise<float>(size),
                                      1,
                                      options_for<block_options>(task, settings)) };
    }
    if (task.work() == "spectrum") {
        auto options = options_for<spectrum_options>(task, settings);
        options.input =
            task.text("input") == "ci8" ? sample_format::ci8 : sample_format::ci16;
        options.hop = task.number("hop", size);
        options.average = average;
        return { spectrum::make(size, options) };
    }
    if (task.work() == "flow_stft") {
        return { stft::make(
            size, quarter_of(task), options_for<stft_options>(task, settings)) };
    }
    if (task.work() == "flow_istft") {
        return { istft::make(
            size, quarter_of(task), options_for<istft_options>(task, settings)) };
    }
    auto options = options_for<fft_options>(task, settings);
    if (task.work() == "fft") {
        options.window = "hann";
        options.shift = true;
        return { fft::make(size, options) };
    }
    auto by = options_for<multiply_options>(task, settings);
    const auto factors = complex_noise<float>(size);
    by.by.assign(factors.begin(), factors.end());
    auto inverse = options;
    inverse.inverse = true;
    return { fft::make(size, options),
             multiply::make(size, by),
             fft::make(size, inverse) };
}

block_chain stock_blocks(const job& task)
{
    using forward = gr::fft::fft_v<gr_complex, true>;
    using inverse = gr::fft::fft_v<gr_complex, false>;
    const auto size = static_cast<int>(task.size());
    const auto threads = static_cast<int>(task.number("threads", 1));
    if (task.work() == "filter") {
        return { gr::filter::fft_filter_ccc::make(
            1, complex_noise<float>(size), threads) };
    }
    if (task.work() == "chain") {
        return { forward::make(size, {}, false, threads),
                 gr::blocks::multiply_const_vcc::make(complex_noise<float>(size)),
                 inverse::make(size, {}, false, threads) };
    }
    const auto windowed = forward::make(size, gr::fft::window::hann(size), true, threads);
    if (task.work() == "fft") {
        return { windowed };
    }
    const auto converter =
        task.text("input") == "ci8"
            ? gr::block_sptr(gr::blocks::interleaved_char_to_complex::make(true))
            : gr::block_sptr(gr::blocks::interleaved_short_to_complex::make(true));
    return { converter,
             gr::blocks::stream_to_vector::make(sizeof(gr_complex), size),
             windowed,
             gr::blocks::complex_to_mag_squared::make(size),
             gr::blocks::integrate_ff::make(average, size),
             gr::blocks::nlog10_ff::make(10, size) };
}

std::size_t samples_per_output(const job& task)
{
    if (task.work() == "spectrum") {
        return task.number("hop", task.size()) * average;
    }
    if (task.work() == "flow_stft") {
        return quarter_of(task);
    }
    return task.work() == "filter" || task.work() == "flow_istft" ? 1 : task.size();
}

void measure_throughput(const job& task, block_chain blocks, bool quick, row& results)
{
    const auto source = gnuradio::make_block_sptr<free_source>(
        blocks.front()->input_signature()->sizeof_stream_item(0));
    const auto sink = gnuradio::make_block_sptr<counting_sink>(
        blocks.back()->output_signature()->sizeof_stream_item(0));
    blocks.insert(blocks.begin(), source);
    if (const auto ring_bytes = static_cast<long>(task.number("ring_bytes"))) {
        for (const auto& each : blocks) {
            const long item_bytes = each->output_signature()->sizeof_stream_item(0);
            each->set_min_output_buffer(std::max(4L, ring_bytes / item_bytes));
        }
    }
    blocks.push_back(sink);

    const running_chain chain(blocks);
    const seconds period(0.05);
    chain.wait_until(period, [&] { return sink->items() > 0; });
    std::vector<double> seconds_per_output(quick ? 1 : 5);
    for (auto& each : seconds_per_output) {
        const auto start = clock::now();
        const std::uint64_t before = sink->items();
        chain.wait_until(period, [&] { return sink->items() > before; });
        const auto outputs = static_cast<double>(sink->items() - before);
        each = seconds(clock::now() - start).count() / outputs;
    }
    results.add_rate("rate", samples_per_output(task), estimate_of(seconds_per_output));
}

} // namespace

measurement prepare_flowgraph(const job& task, const block_settings& settings)
{
    const bool ours = task.text("side") == "ours";
    const auto make = [=] {
        return ours ? our_blocks(task, settings) : stock_blocks(task);
    };
    // FFTW chooses its plans by timing them, so it too must have the machine to itself.
    const auto ready = ours && settings.device != "cpu" ? make() : block_chain{};
    return [=](row& results) {
        measure_throughput(task, ready.empty() ? make() : ready, settings.quick, results);
    };
}

} // namespace gr::gpufft::bench
