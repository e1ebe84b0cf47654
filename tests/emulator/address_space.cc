// SPDX-License-Identifier: GPL-3.0-or-later
#include "address_space.h"

#include "faults.h"

#include <algorithm>

namespace gr::gpufft::emulator {
namespace {

constexpr std::size_t allocation_alignment = 256;

std::uintptr_t as_number(const void* address)
{
    return reinterpret_cast<std::uintptr_t>(address);
}

} // namespace

address_space& address_space::instance()
{
    static auto& space = *new address_space;
    return space;
}

bool address_space::range::holds(const void* address, std::size_t length) const
{
    return as_number(address) >= start && length <= bytes &&
           as_number(address) - start <= bytes - length;
}

device::backend::handle address_space::allocate(int ordinal, std::size_t bytes)
{
    if (bytes > report(ordinal).free)
        return nullptr;
    auto memory = std::make_shared<guarded_memory>(bytes, allocation_alignment);
    const std::lock_guard lock(d_mutex);
    return insert(memory->data(), { as_number(memory->data()), bytes, ordinal, memory });
}

device::backend::memory_report address_space::report(int ordinal)
{
    const auto total = static_cast<std::size_t>(value("memory_bytes"));
    std::size_t used = 0;
    const std::lock_guard lock(d_mutex);
    for (const auto& [start, found] : d_ranges)
        used += found.owner == ordinal ? found.bytes : 0;
    return { total - std::min(total, used), total };
}

device::backend::handle address_space::pin(void* host, std::size_t bytes)
{
    const std::lock_guard lock(d_mutex);
    if (overlapping(host, bytes))
        throw device::error("a pinned range overlaps another, or device memory");
    return insert(host, { as_number(host), bytes, pinned, nullptr });
}

void address_space::check_device(int ordinal, const void* address, std::size_t bytes)
{
    const std::lock_guard lock(d_mutex);
    const auto* found = overlapping(address, bytes);
    if (!found || (found->owner != ordinal && found->owner != pinned) ||
        !found->holds(address, bytes))
        throw device::error(std::to_string(bytes) +
                            " bytes are not within one live allocation of this device");
}

bool address_space::check_host(const void* address, std::size_t bytes)
{
    const std::lock_guard lock(d_mutex);
    const auto* found = overlapping(address, bytes);
    if (found && found->owner != pinned)
        throw device::error("device memory was given as host memory");
    if (found && !found->holds(address, bytes))
        throw device::error("a copy crosses the edge of a pinned range");
    return found != nullptr;
}

void address_space::check_gaps(int ordinal)
{
    const std::lock_guard lock(d_mutex);
    for (const auto& [start, found] : d_ranges)
        if (found.owner == ordinal && !found.memory->gaps_are_intact())
            throw device::error("a write went outside an allocation of " +
                                std::to_string(found.bytes) + " bytes");
}

const address_space::range* address_space::overlapping(const void* address,
                                                       std::size_t bytes) const
{
    const auto after = d_ranges.lower_bound(as_number(address) + bytes);
    if (after == d_ranges.begin())
        return nullptr;
    const auto& last = std::prev(after)->second;
    return last.start + last.bytes > as_number(address) ? &last : nullptr;
}

device::backend::handle address_space::insert(void* address, range added)
{
    const auto count = [is_pin = added.owner == pinned,
                        bytes = static_cast<std::int64_t>(added.bytes)](int sign) {
        add(is_pin ? "live_pins" : "live_allocations", sign);
        add("live_bytes", is_pin ? 0 : sign * bytes);
    };
    count(+1);
    d_ranges[as_number(address)] = std::move(added);
    return { address, [this, count](void* released) {
                const std::lock_guard lock(d_mutex);
                d_ranges.erase(as_number(released));
                count(-1);
            } };
}

} // namespace gr::gpufft::emulator
