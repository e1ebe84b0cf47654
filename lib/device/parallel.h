// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <thread>
#include <vector>

namespace gr::gpufft::device {

/// The cores that this thread may run on, which taskset or a container can restrict.
inline std::size_t usable_cores()
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0
               ? CPU_COUNT(&cores)
               : std::thread::hardware_concurrency();
}

/// Calls job(0) to job(count - 1) on all cores. After a failure no more jobs start, and
/// the exception is thrown on once the others have ended.
template <class Job>
void in_parallel(std::size_t count, const Job& job)
{
    std::atomic<std::size_t> next{ 0 };
    const auto work = [&] {
        try {
            for (auto index = next++; index < count; index = next++)
                job(index);
        } catch (...) {
            next = count;
            throw;
        }
    };
    const auto threads = std::min(count, usable_cores());
    std::vector<std::future<void>> helpers;
    for (std::size_t i = 1; i < threads; ++i)
        helpers.push_back(std::async(std::launch::async, work));
    work();
    for (auto& helper : helpers)
        helper.get();
}

} // namespace gr::gpufft::device
