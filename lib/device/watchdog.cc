// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/watchdog.h"

#include "device/environment.h"

#include <algorithm>
#include <chrono>
#include <locale>
#include <sstream>
#include <thread>

namespace gr::gpufft::device {
namespace {

using clock = std::chrono::steady_clock;
using seconds = std::chrono::duration<double>;

/// Longer than a chunk takes at full rate: even the shortest sleep lasts about as long as
/// such a chunk, and would let the link run dry.
constexpr std::chrono::microseconds spin_time{ 250 };
/// A lone frame is done within this, and a yield would make it 2 microseconds later.
constexpr std::chrono::microseconds unyielding_time{ 20 };
constexpr std::chrono::milliseconds longest_sleep{ 2 };
/// Sleeping for this part of the time waited so far bounds how late the wait ends. The
/// device of a caller that waits for each batch of work is idle for that long.
constexpr int sleep_divisor = 64;
constexpr seconds default_deadline{ 60 };

seconds deadline()
{
    std::istringstream text(environment("GPUFFT_TIMEOUT"));
    text.imbue(std::locale::classic());
    double value = 0;
    return text >> value && value > 0 ? seconds(value) : default_deadline;
}

} // namespace

watchdog::watchdog(backend::context& context, std::string device_name)
    : d_context(context), d_device_name(std::move(device_name))
{}

void watchdog::wait(const backend::handle& event)
{
    const auto start = clock::now();
    for (auto now = start; now - start < spin_time; now = clock::now()) {
        if (d_context.done(event.get()))
            return;
        if (now - start > unyielding_time)
            std::this_thread::yield();
    }

    // The clock is read before the event, so a process that was stopped meanwhile does
    // not take its own pause for the device's.
    const auto limit = deadline();
    for (auto waited = clock::now() - start; !d_context.done(event.get());
         waited = clock::now() - start) {
        if (waited > limit) {
            std::ostringstream message;
            message << d_device_name << ": timed out: the device did not finish within "
                    << limit.count() << " s (GPUFFT_TIMEOUT)";
            const std::lock_guard lock(d_mutex);
            d_overdue_events.push_back(event);
            throw timeout(message.str());
        }
        std::this_thread::sleep_for(
            std::min<clock::duration>(waited / sleep_divisor, longest_sleep));
    }
}

void watchdog::release(backend::handle resource)
{
    if (recover())
        return;
    const std::lock_guard lock(d_mutex);
    d_kept.push_back(std::move(resource));
}

bool watchdog::recover()
{
    const auto is_over = [this](const backend::handle& event) {
        try {
            return d_context.done(event.get());
        } catch (const error&) {
            return true; // Work that has failed runs no more.
        }
    };
    std::vector<backend::handle> freed_after_unlocking;
    const std::lock_guard lock(d_mutex);
    if (!std::all_of(d_overdue_events.begin(), d_overdue_events.end(), is_over))
        return false;
    d_overdue_events.clear();
    freed_after_unlocking.swap(d_kept);
    return true;
}

} // namespace gr::gpufft::device
