// SPDX-License-Identifier: GPL-3.0-or-later
#include "maths/host_dft.h"

#include "maths/fftw_planner_lock.h"

#include <fftw3.h>

#include <algorithm>
#include <cstddef>

namespace gr::gpufft::maths {

namespace {

constexpr std::size_t max_long_double_length = std::size_t{ 1 } << 21;

template <typename Real, typename Make, typename Execute, typename Destroy>
void transform(std::vector<std::complex<Real>>& values,
               Make make_plan,
               Execute execute,
               Destroy destroy_plan)
{
    auto* data = reinterpret_cast<Real(*)[2]>(values.data());
    auto lock = lock_fftw_planner();
    const auto plan = make_plan(
        static_cast<int>(values.size()), data, data, FFTW_FORWARD, FFTW_ESTIMATE);
    lock.unlock();
    execute(plan);
    lock.lock();
    destroy_plan(plan);
}

} // namespace

void host_dft(std::vector<std::complex<double>>& values, bool for_f64)
{
    if (values.size() <= 1) {
        return;
    }
    if (for_f64 && values.size() <= max_long_double_length) {
        std::vector<std::complex<long double>> wide(values.begin(), values.end());
        transform(wide, fftwl_plan_dft_1d, fftwl_execute, fftwl_destroy_plan);
        std::copy(wide.begin(), wide.end(), values.begin());
    } else {
        transform(values, fftw_plan_dft_1d, fftw_execute, fftw_destroy_plan);
    }
}

} // namespace gr::gpufft::maths
