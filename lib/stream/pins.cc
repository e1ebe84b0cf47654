// SPDX-License-Identifier: GPL-3.0-or-later
#include "stream/pins.h"

#include <map>
#include <mutex>
#include <utility>

namespace gr::gpufft::stream {
namespace {

struct shared_pin {
    std::shared_ptr<const void> ring;
    std::unique_ptr<device::pinning> pinning;
    std::size_t users = 0;
};

struct pin_table {
    /// Held while pinning and unpinning, so that neither overtakes the other.
    std::mutex mutex;
    std::map<const void*, shared_pin> by_start;
};

/// Never destroyed: blocks may still be running when the process exits.
pin_table& table()
{
    static auto* const pins = new pin_table;
    return *pins;
}

void release(const void* start)
{
    const std::lock_guard lock(table().mutex);
    const auto entry = table().by_start.find(start);
    if (--entry->second.users == 0) {
        table().by_start.erase(entry);
    }
}

} // namespace

std::shared_ptr<void> share_pin(device::device& gpu,
                                std::shared_ptr<const void> ring,
                                void* start,
                                std::size_t bytes)
{
    {
        const std::lock_guard lock(table().mutex);
        auto& pins = table().by_start;
        if (pins.count(start) == 0) {
            auto pinning = gpu.pin(start, bytes);
            if (!pinning) {
                return nullptr;
            }
            pins.emplace(start, shared_pin{ std::move(ring), std::move(pinning) });
        }
        ++pins.at(start).users;
    }
    return { start, release };
}

} // namespace gr::gpufft::stream
