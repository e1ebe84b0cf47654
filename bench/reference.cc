// SPDX-License-Identifier: GPL-3.0-or-later
#include "reference.h"

#include "maths/fftw_planner_lock.h"

#include <fftw3.h>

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

} // namespace

void reference_dft(std::vector<std::complex<double>>& frames,
                   const std::vector<std::size_t>& shape,
                   bool inverse)
{
    transform(
        frames, shape, inverse, fftw_plan_many_dft, fftw_execute, fftw_destroy_plan);
}

void reference_dft(std::vector<std::complex<long double>>& frames,
                   const std::vector<std::size_t>& shape,
                   bool inverse)
{
    transform(
        frames, shape, inverse, fftwl_plan_many_dft, fftwl_execute, fftwl_destroy_plan);
}

} // namespace gr::gpufft::bench
