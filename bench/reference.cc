// SPDX-License-Identifier: GPL-3.0-or-later
#include "reference.h"

#include "maths/fftw_planner_lock.h"

#include <fftw3.h>

#include <algorithm>

namespace gr::gpufft::bench {
namespace {

template <class Real, class Make, class Execute, class Destroy>
void transform(std::vector<std::complex<Real>>& frames,
               const std::vector<std::size_t>& shape,
               bool inverse,
               Make make_plan,
               Execute execute,
               Destroy destroy_plan)
{
    const std::vector<int> axes(shape.begin(), shape.end());
    int size = 1;
    for (const int axis : axes) {
        size *= axis;
    }
    auto* data = reinterpret_cast<Real(*)[2]>(frames.data());
    auto lock = maths::lock_fftw_planner();
    const auto plan = make_plan(static_cast<int>(axes.size()),
                                axes.data(),
                                static_cast<int>(frames.size()) / size,
                                data,
                                nullptr,
                                1,
                                size,
                                data,
                                nullptr,
                                1,
                                size,
                                inverse ? FFTW_BACKWARD : FFTW_FORWARD,
                                FFTW_ESTIMATE);
    lock.unlock();
    execute(plan);
    lock.lock();
    destroy_plan(plan);
}

/// Unscaled, in place, for each packed frame.
void dft(complex_vector& frames,
         const std::vector<std::size_t>& shape,
         bool inverse,
         bool in_long_double)
{
    if (!in_long_double) {
        transform(
            frames, shape, inverse, fftw_plan_many_dft, fftw_execute, fftw_destroy_plan);
        return;
    }
    std::vector<std::complex<long double>> wide(frames.begin(), frames.end());
    transform(
        wide, shape, inverse, fftwl_plan_many_dft, fftwl_execute, fftwl_destroy_plan);
    std::transform(wide.begin(), wide.end(), frames.begin(), [](auto value) {
        return std::complex<double>(value);
    });
}

/// The start of each row, or each row and zeros.
complex_vector
with_row_length(const complex_vector& rows, std::size_t from, std::size_t to)
{
    complex_vector resized(rows.size() / from * to);
    for (std::size_t row = 0; row < rows.size() / from; ++row) {
        std::copy_n(&rows[row * from], std::min(from, to), &resized[row * to]);
    }
    return resized;
}

} // namespace

complex_vector reference_transform(const plan::transform_request& request,
                                   complex_vector frame)
{
    const bool is_double = request.precision == precision::f64;
    const std::size_t last = request.shape.back(), half = last / 2 + 1;
    const plan::transformed_axis& axis = request.axes.front();
    for (std::size_t n = 0; n < axis.window.size(); ++n) {
        frame[n] *= axis.window[n] * request.scale;
    }
    if (request.zoom) {
        frame.resize(2 * last);
        dft(frame, { 2 * last }, false, is_double);
        frame.resize(last);
        return frame;
    }
    if (request.kind == plan::transform_kind::half_to_real) {
        // A bin and its absent image add up to twice the real part.
        frame = with_row_length(frame, half, last);
        for (std::size_t k = 0; k < frame.size(); ++k) {
            frame[k] *= 2 * k % last == 0 ? 1 : 2;
        }
        dft(frame, request.shape, true, is_double);
        std::for_each(frame.begin(), frame.end(), [](auto& sample) { sample.imag(0); });
        return frame;
    }
    dft(frame, request.shape, false, is_double);
    if (axis.shift) {
        std::rotate(frame.data(), frame.data() + (last + 1) / 2, frame.data() + last);
    }
    return request.kind == plan::transform_kind::real_to_half
               ? with_row_length(frame, last, half)
               : frame;
}

complex_vector reference_convolution(complex_vector a, complex_vector b)
{
    dft(a, { a.size() }, false, true);
    dft(b, { a.size() }, false, true);
    for (std::size_t k = 0; k < a.size(); ++k) {
        a[k] *= b[k] / static_cast<double>(a.size());
    }
    dft(a, { a.size() }, true, true);
    return a;
}

complex_vector reference_spectrum(const plan::spectrum_request& request,
                                  const complex_vector& samples)
{
    const std::size_t size = request.size;
    complex_vector frames(request.average * size);
    for (std::size_t frame = 0; frame < request.average; ++frame) {
        for (std::size_t n = 0; n < request.window.size(); ++n) {
            frames[frame * size + n % size] +=
                samples[frame * request.hop + n] * request.window[n];
        }
    }
    dft(frames, { size }, false, false);
    complex_vector levels(size);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const double power = std::norm(frames[i]), level = levels[i % size].real();
        levels[i % size] = request.detectors.front() == detector::mean
                               ? level + power / static_cast<double>(request.average)
                               : std::max(level, power);
    }
    return levels;
}

} // namespace gr::gpufft::bench
