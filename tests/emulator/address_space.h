// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/backend.h"
#include "guarded_memory.h"

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace gr::gpufft::emulator {

/// Knows which addresses are a device's and which are pinned. Thread-safe.
class address_space
{
public:
    /// One for all devices, as on a real machine.
    static address_space& instance();

    /// Null beyond the setting "memory_bytes".
    device::backend::handle allocate(int ordinal, std::size_t bytes);
    device::backend::memory_report report(int ordinal);
    /// Throws if the range overlaps another, as drivers differ on what they then do.
    device::backend::handle pin(void* host, std::size_t bytes);

    /// Throws unless the range lies in one allocation of that device, or is pinned.
    void check_device(int ordinal, const void* address, std::size_t bytes);
    /// Throws unless the range is host memory that is pinned as one, or not at all.
    /// Says which.
    bool check_host(const void* address, std::size_t bytes);
    /// Throws if anything has been written just outside an allocation of that device.
    void check_gaps(int ordinal);

private:
    static constexpr int pinned = -1;

    struct range {
        std::uintptr_t start = 0;
        std::size_t bytes = 0;
        int owner = pinned;
        std::shared_ptr<guarded_memory> memory;

        bool holds(const void* address, std::size_t length) const;
    };

    const range* overlapping(const void* address, std::size_t bytes) const;
    device::backend::handle insert(void* address, range added);

    std::mutex d_mutex;
    std::map<std::uintptr_t, range> d_ranges;
};

} // namespace gr::gpufft::emulator
