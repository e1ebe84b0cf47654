// SPDX-License-Identifier: GPL-3.0-or-later
#include "families.h"

#include "plan/request/receivers.h"
#include "support/engine_runs.h"

namespace gr::gpufft::test {

std::vector<kernel_case<plan::request>> kernel_families()
{
    using namespace plan;
    using f = sample_format;
    constexpr auto complex = transform_kind::complex;
    constexpr std::size_t bins = 1024;
    const numbers window(bins, 1);

    transform_request rader = transform_of({ 257 }, complex);
    rader.algorithm = algorithm::rader;
    ddc_request receivers = lay_out_ddc(1e6, { { 100000, 5e4 } }, 80).value();
    tune(receivers, { 0 });
    persistence_request picture{ bins, f::cf32, window };
    picture.columns = picture.bin_count = bins;
    picture.has_traces = true;

    return {
        { "fft 4096", transform_of({ 4096 }, complex) },
        { "fft 1000 f64", transform_of({ 1000 }, complex, precision::f64) },
        { "fft 256 f16", transform_of({ 256 }, complex, precision::f16) },
        { "fft 16384", transform_of({ 16384 }, complex) },
        { "fft 256x256", transform_of({ 256, 256 }, complex) },
        { "fft 24x20", transform_of({ 24, 20 }, complex) },
        { "bluestein", transform_of({ 499 }, complex) },
        { "rader", rader },
        { "fft 16 * 47", transform_of({ 16 * 47 }, complex) },
        { "fft 504 * 67", transform_of({ 504 * 67 }, complex) },
        { "rfft 1024", transform_of({ bins }, transform_kind::real_to_half) },
        { "rfft 20", transform_of({ 20 }, transform_kind::real_to_half) },
        { "irfft 20", transform_of({ 20 }, transform_kind::half_to_real) },
        { "irfft 17", transform_of({ 17 }, transform_kind::half_to_real) },
        { "rfft 131072", transform_of({ 131072 }, transform_kind::real_to_half) },
        { "irfft 1024", transform_of({ bins }, transform_kind::half_to_real) },
        { "spectrum",
          spectrum_request{ bins, f::ci8, precision::f32, window, bins, 100 } },
        { "istft", overlap_add_request{ bins, bins / 4, window } },
        { "filter", filter_request{ f::cf32, complex_vector(100, 1), 2 } },
        { "channelizer",
          channelizer_request{ 64, 64, f::ci16, window, numbers(2, 1), true } },
        { "ddc", receivers },
        { "persistence", picture },
        { "bursts", burst_request{ bins, f::cf32, window } },
        { "convert", conversion_request{ 1, f::cu8, f::cbf16 } },
        { "normalize", math_request{ 100000, math_op::normalize, 2, precision::f64 } },
        { "integrate", integration_request{ bins, 1000, f::rf32, integrate_op::mean } },
        { "transpose", reorder_request{ reorder_op::transpose, 300, 200 } },
    };
}

} // namespace gr::gpufft::test
