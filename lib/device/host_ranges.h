// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>

namespace gr::gpufft::device {

/// Reserves host memory for one pin while the result lives; null if the range is empty or
/// any of it is taken. CUDA refuses overlapping registrations, but HIP does not promise
/// to.
inline std::shared_ptr<void> claim_host_range(void* host, std::size_t bytes)
{
    static std::mutex mutex;
    static auto& ends_by_start = *new std::map<std::uintptr_t, std::uintptr_t>;
    const auto start = reinterpret_cast<std::uintptr_t>(host);
    {
        const std::lock_guard lock(mutex);
        const auto after = ends_by_start.lower_bound(start + bytes);
        if (!host || bytes == 0 ||
            (after != ends_by_start.begin() && std::prev(after)->second > start))
            return nullptr;
        ends_by_start[start] = start + bytes;
    }
    return { host, [start](void*) {
                const std::lock_guard lock(mutex);
                ends_by_start.erase(start);
            } };
}

} // namespace gr::gpufft::device
