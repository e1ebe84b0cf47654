// SPDX-License-Identifier: GPL-3.0-or-later
#include "support/kernel_cases.h"

#include "support/engine_runs.h"

namespace gr::gpufft::test {

namespace {

using kind = plan::transform_kind;
using request = plan::transform_request;
using change = std::function<void(request&)>;

numbers window_of(std::size_t length)
{
    numbers window = random_numbers(length, 7, false);
    for (double& weight : window) {
        weight = static_cast<float>(1 + weight / 2);
    }
    return window;
}

plan::complex_vector complex_noise(std::size_t count, bool real = false)
{
    const numbers parts = random_numbers(2 * count, 8, false);
    plan::complex_vector values;
    for (std::size_t i = 0; i < count; ++i) {
        values.emplace_back(parts[2 * i], real ? 0 : parts[2 * i + 1]);
    }
    return values;
}

request
changed(std::vector<std::size_t> shape, kind which, const std::vector<change>& changes)
{
    request made = transform_of(std::move(shape), which);
    for (const change& apply : changes) {
        apply(made);
    }
    return made;
}

template <class Value>
change with(Value request::*field, Value value)
{
    return [=](request& made) { made.*field = value; };
}

change by(algorithm method) { return with(&request::algorithm, method); }

change kept(std::size_t start, std::size_t count)
{
    return with(&request::kept, std::optional(plan::kept_bins{ start, count }));
}

change only_axis(std::size_t index)
{
    return [=](request& made) { made.axes = { { index, {}, false } }; };
}

void windowed(request& made)
{
    for (auto& axis : made.axes) {
        axis.window = window_of(made.shape[axis.index]);
    }
}

void shifted(request& made)
{
    for (auto& axis : made.axes) {
        axis.shift = true;
    }
}

/// Statements that every index, and every kind of param, has a part in.
plan::user_code statements(std::size_t length, bool with_store)
{
    return { "y = x * weight[i] + gain;",
             with_store ? "y = x * (weight[i] + gain) + turn.im;" : "",
             { { "gain", { { 0.25 } } },
               { "turn", { { { 0.5, -0.75 } }, true } },
               { "weight", { complex_noise(length, true), false, true } } } };
}

void coded(request& made) { made.user = statements(made.shape.front(), true); }

plan::spectrum_request loaded(plan::spectrum_request made)
{
    made.user = statements(made.window.size(), false);
    return made;
}

plan::convolution_request convolution(std::size_t size, bool fixed, bool correlate)
{
    return { size, fixed ? complex_noise(size) : plan::complex_vector{}, correlate };
}

} // namespace

std::vector<kernel_case<plan::request>> frame_cases()
{
    const change inverse = with(&request::inverse, true);
    const change f64 = with(&request::precision, precision::f64);
    const change split = with(&request::layout, layout::split);
    const change scaled = with(&request::scale, 0.375);
    const change zoom = [](request& made) { made.zoom = { -0.11, 0.07, 45 }; };
    const kind c2c = kind::complex;
    const kind r2c = kind::real_to_half;
    const kind c2r = kind::half_to_real;
    return {
        { "one point", changed({ 1 }, c2c, { scaled }) },
        { "staged", changed({ 7 }, c2c, { windowed, shifted, inverse, split }) },
        { "db",
          changed(
              { 255 }, c2c, { windowed, shifted, with(&request::output, output::db) }) },
        { "real to full",
          changed({ 60 },
                  kind::real_to_full,
                  { with(&request::output, output::magnitude) }) },
        { "direct", changed({ 300 }, c2c, { by(algorithm::direct), f64 }) },
        { "radix 2", changed({ 64 }, c2c, { by(algorithm::radix2) }) },
        { "radix 4", changed({ 1024 }, c2c, { by(algorithm::radix4) }), true },
        { "rader", changed({ 127 }, c2c, { by(algorithm::rader), windowed, inverse }) },
        { "padded rader", changed({ 83 }, c2c, { by(algorithm::rader), f64 }) },
        { "long rader", changed({ 1009 }, c2c, { by(algorithm::rader) }), true },
        { "zoom", changed({ 100 }, c2c, { by(algorithm::bluestein), zoom, inverse }) },
        { "long bluestein", changed({ 1018 }, r2c, {}), true },
        { "large prime", changed({ 53 }, c2c, { windowed, shifted }) },
        { "large prime back", changed({ 53 }, c2r, {}) },
        { "large real prime", changed({ 2 * 8 * 47 }, r2c, {}) },
        { "rough rows", changed({ 33 * 67 }, c2c, { shifted, inverse, split }), true },
        { "rough columns and rows", changed({ 131 * 131 }, c2c, { coded, windowed }) },
        { "rough beside an axis",
          changed({ 32 * 67, 3 }, c2c, { only_axis(0), f64 }),
          true },
        { "rough real back", changed({ 64 * 67 }, c2r, { scaled }), true },
        { "rough mirrored", changed({ 504 * 67 }, r2c, {}) },
        { "three passes", changed({ 45 * 32 * 30 }, c2c, { shifted, f64 }), true },
        { "real pairs",
          changed({ 200 }, r2c, { windowed, with(&request::output, output::power) }) },
        { "real pairs by rader", changed({ 2 * 1009 }, r2c, {}) },
        { "long real columns by rader",
          changed({ 2 * 673, 16 }, r2c, { only_axis(0) }),
          true },
        { "odd stride",
          changed({ 12 }, r2c, { with(&request::stride, std::size_t{ 15 }) }) },
        { "odd real", changed({ 45 }, r2c, {}) },
        { "half staged out", changed({ 19 }, r2c, { coded, windowed }) },
        { "half staged in", changed({ 17 }, c2r, { coded, f64 }) },
        { "real beside its staging", changed({ 29 }, r2c, { windowed }) },
        { "real beside its staging, back", changed({ 29 }, c2r, { scaled }) },
        { "all loads at once", changed({ 8712 }, c2c, { windowed }) },
        { "radix 50", changed({ 25000 }, c2c, { shifted }) },
        { "odd real back", changed({ 45 }, c2r, { scaled }) },
        { "mirrored", changed({ 2 * 30 * 36 }, r2c, {}), true },
        { "mirrored, odd by odd", changed({ 2 * 29 * 31 }, r2c, {}), true },
        { "mirrored, odd by even", changed({ 2 * 31 * 34 }, r2c, {}), true },
        { "mirrored, even by odd", changed({ 2 * 26 * 29 }, r2c, {}), true },
        { "cluster", changed({ 32768 }, c2c, { windowed, shifted, inverse, split }) },
        { "cluster before columns", changed({ 2, 16384 }, c2c, { f64 }) },
        { "cluster of nine", changed({ 46656 }, c2c, {}) },
        { "long real cluster", changed({ 81920 }, r2c, {}) },
        { "long real cluster back", changed({ 65536 }, c2r, {}) },
        { "columns", changed({ 134, 3 }, c2c, { only_axis(0) }) },
        { "long real columns", changed({ 2 * 35 * 33, 2 }, r2c, { only_axis(0) }), true },
        { "real columns back", changed({ 2, 20, 5 }, c2r, { only_axis(1) }) },
        { "three axes", changed({ 5, 6, 8 }, r2c, { windowed }) },
        { "short real", changed({ 20 }, r2c, {}) },
        { "short real back", changed({ 20 }, c2r, { scaled }) },
        { "joined axes", changed({ 7, 8 }, c2c, { windowed, shifted, split }) },
        { "joined axes back", changed({ 5, 3, 6 }, c2c, { windowed, shifted, inverse }) },
        { "joined ragged axes", changed({ 8, 29 }, c2c, { windowed, shifted }) },
        { "joined columns", changed({ 5, 6, 30 }, c2r, {}) },
        { "long joined axes", changed({ 45, 3, 6 }, c2c, { windowed, shifted }), true },
        { "joined axes in a cluster", changed({ 128, 256 }, c2c, { windowed, shifted }) },
        { "own code", changed({ 7 }, c2c, { coded, windowed, shifted, inverse }) },
        { "own code, long rader",
          changed({ 1009 }, c2c, { coded, by(algorithm::rader) }),
          true },
        { "own code, long bluestein", changed({ 1018 }, r2c, { coded }), true },
        { "own code, cluster back", changed({ 65536 }, c2r, { coded, scaled }) },
        { "convolution", convolution(96, true, true) },
        { "bins", changed({ 200 }, r2c, { kept(3, 50) }) },
        { "long bins", changed({ 1200 }, c2c, { shifted, kept(500, 200) }), true },
        { "three references", plan::convolution_request{ 96, complex_noise(3 * 96UL) } },
        { "long references",
          plan::convolution_request{ 1200, complex_noise(2 * 1200UL) },
          true },
        { "padded convolution", convolution(37, false, true) },
        { "long convolution", convolution(1200, false, false), true },
        { "filter", plan::filter_request{ sample_format::cf32, complex_noise(100), 3 } },
        { "long filter",
          plan::filter_request{ sample_format::rf32, complex_noise(300, true), 1 },
          true },
    };
}

std::vector<kernel_case<plan::spectrum_request>> spectrum_cases()
{
    const std::vector<detector> all{ detector::min, detector::mean, detector::max };
    const std::vector<detector> mean{ detector::mean };
    const auto f32 = precision::f32;
    return {
        { "fused",
          { 64, sample_format::cf32, f32, window_of(64), 32, 70, all, false, true } },
        { "polyphase by bluestein",
          { 67,
            sample_format::rf32,
            f32,
            window_of(201),
            33,
            3,
            mean,
            true,
            false,
            true,
            0.25 } },
        { "polyphase, long",
          { 1200, sample_format::cf32, f32, window_of(3600), 1200, 33, mean },
          true },
        { "own code",
          loaded({ 64, sample_format::cf32, f32, window_of(64), 32, 70, mean }) },
        { "own code, polyphase",
          loaded({ 64, sample_format::cf32, f32, window_of(192), 32, 3, mean }) },
        { "long",
          { 1200, sample_format::cf64, precision::f64, window_of(1200), 600, 5, all },
          true },
        { "long kurtosis",
          { 1200,
            sample_format::cf32,
            f32,
            window_of(1200),
            600,
            40,
            { detector::kurtosis } },
          true },
        { "cluster",
          { 32768, sample_format::cf32, f32, window_of(32768), 16384, 3, mean } },
    };
}

device::limits limits_for(device::limits real, bool cramped)
{
    if (cramped) {
        real.shared_bytes_per_block = 3 << 10;
    }
    return real;
}

} // namespace gr::gpufft::test
