// SPDX-License-Identifier: GPL-3.0-or-later
#include "maths/fftw_planner_lock.h"

#include <gnuradio/fft/fft.h>

#include <dlfcn.h>

namespace gr::gpufft::maths {

namespace {

/// A stock block leaves its nthreads in the planner, and threads would slow our plans.
/// FFTW's thread library is looked up, as it is there only if GNU Radio uses it.
void plan_for_one_thread()
{
    static const auto threads =
        reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "fftwf_planner_nthreads"));
    static const auto set_threads =
        reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "fftwf_plan_with_nthreads"));
    if (threads != nullptr && set_threads != nullptr && threads() > 1) {
        set_threads(1);
    }
}

} // namespace

std::unique_lock<std::mutex> lock_fftw_planner()
{
    std::unique_lock lock(gr::fft::planner::mutex());
    plan_for_one_thread();
    return lock;
}

} // namespace gr::gpufft::maths
