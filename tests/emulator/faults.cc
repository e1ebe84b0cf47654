// SPDX-License-Identifier: GPL-3.0-or-later
#include "faults.h"

#include "device/device.h"

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>

namespace gr::gpufft::emulator {
namespace {

struct plan {
    std::int64_t calls_to_pass = 0;
    std::int64_t failures = 0; ///< Negative: without end.
    std::int64_t stamp = 0;
};

struct state {
    state()
    {
        for (const char* kind : { "allocate",
                                  "pin",
                                  "map",
                                  "make_stream",
                                  "make_event",
                                  "compile",
                                  "load",
                                  "upload",
                                  "download",
                                  "copy",
                                  "zero",
                                  "launch",
                                  "record",
                                  "wait_for",
                                  "wait",
                                  "execute",
                                  "hang" })
            plans[kind] = {};
        for (const char* lasting : { "live_allocations",
                                     "live_bytes",
                                     "live_pins",
                                     "live_streams",
                                     "live_events",
                                     "live_kernels",
                                     "resets" })
            values[lasting] = 0;
        reset();
    }

    void reset()
    {
        for (auto& [kind, planned] : plans) {
            planned = {};
            values[kind] = 0;
        }
        for (const char* counter : { "upload_bytes",
                                     "download_bytes",
                                     "copy_bytes",
                                     "unpinned_bytes",
                                     "faults",
                                     "delay_us" })
            values[counter] = 0;
        values["memory_bytes"] = std::int64_t{ 8 } << 30;
        values["cluster_blocks"] = 16;
        ++values["resets"];
        was_reset.notify_all();
    }

    std::mutex mutex;
    std::condition_variable was_reset;
    std::map<std::string, plan> plans;
    std::map<std::string, std::int64_t> values;
};

/// Never destroyed, as streams may still be running when the process ends.
state& shared()
{
    static auto& all = *new state;
    return all;
}

} // namespace

bool is_faulted(const std::string& kind)
{
    const std::lock_guard lock(shared().mutex);
    ++shared().values.at(kind);
    auto& planned = shared().plans.at(kind);
    if (planned.failures == 0 || planned.calls_to_pass-- > 0)
        return false;
    --planned.failures;
    ++shared().values.at("faults");
    return true;
}

void enter(const std::string& kind, const std::string& device_name)
{
    if (is_faulted(kind))
        throw device::error(device_name + ": " + kind + " failed: injected fault");
}

std::int64_t planned_fault(const std::string& kind)
{
    const std::lock_guard lock(shared().mutex);
    const auto& planned = shared().plans.at(kind);
    return planned.failures != 0 ? planned.stamp : 0;
}

void add(const std::string& counter, std::int64_t amount)
{
    const std::lock_guard lock(shared().mutex);
    shared().values.at(counter) += amount;
}

std::int64_t value(const std::string& name)
{
    const std::lock_guard lock(shared().mutex);
    return shared().values.at(name);
}

void await_reset(std::int64_t resets)
{
    std::unique_lock lock(shared().mutex);
    shared().was_reset.wait(lock, [&] { return shared().values.at("resets") > resets; });
}

// For control.h and ctypes. Each gives -1 for a name that does not exist.
#pragma GCC visibility push(default)
extern "C" {

std::int64_t gpufft_emulator_fail(const char* kind, std::int64_t nth, std::int64_t times)
{
    const std::lock_guard lock(shared().mutex);
    const auto found = shared().plans.find(kind);
    if (found == shared().plans.end())
        return -1;
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    found->second = { nth - 1, times, now };
    return 0;
}

std::int64_t gpufft_emulator_set(const char* setting, std::int64_t amount)
{
    const std::lock_guard lock(shared().mutex);
    const auto found = shared().values.find(setting);
    return found == shared().values.end() ? -1 : found->second = amount;
}

std::int64_t gpufft_emulator_count(const char* counter)
{
    const std::lock_guard lock(shared().mutex);
    const auto found = shared().values.find(counter);
    return found == shared().values.end() ? -1 : found->second;
}

std::int64_t gpufft_emulator_reset(const char* /*unused*/)
{
    const std::lock_guard lock(shared().mutex);
    shared().reset();
    return 0;
}
}
#pragma GCC visibility pop

} // namespace gr::gpufft::emulator
