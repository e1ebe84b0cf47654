// SPDX-License-Identifier: GPL-3.0-or-later
#include "maths/fftw_planner_lock.h"

#include <gnuradio/fft/fft.h>

#include <dlfcn.h>

namespace gr::gpufft::maths {

namespace {

/// FFTW's thread library is looked up, as it is there only if GNU Radio uses it.
template <class Function>
Function* from_thread_library(const char* name)
{
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

/// The stock blocks do this before their first plan. A planner that is made without it
/// has other solvers, so they would reject the user's wisdom file and overwrite it.
void start_as_the_stock_blocks_do()
{
    static const auto init_threads = from_thread_library<int()>("fftwf_init_threads");
    if (init_threads != nullptr) {
        init_threads();
    }
}

/// A stock block leaves its nthreads in the planner, and threads would slow our plans.
void plan_for_one_thread()
{
    static const auto threads = from_thread_library<int()>("fftwf_planner_nthreads");
    static const auto set_threads =
        from_thread_library<void(int)>("fftwf_plan_with_nthreads");
    if (threads != nullptr && set_threads != nullptr && threads() > 1) {
        set_threads(1);
    }
}

} // namespace

std::unique_lock<std::mutex> lock_fftw_planner()
{
    std::unique_lock lock(gr::fft::planner::mutex());
    start_as_the_stock_blocks_do();
    plan_for_one_thread();
    return lock;
}

} // namespace gr::gpufft::maths
