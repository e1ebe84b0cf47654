// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>
#include <string>

/// The counters, settings and planned faults of all emulated devices. Thread-safe.
/// Tests reach them through control.h.
namespace gr::gpufft::emulator {

/// Counts a call, and says whether a fault is planned for it.
bool is_faulted(const std::string& kind);

/// Counts a call, and throws device::error if a fault is planned for it.
void enter(const std::string& kind, const std::string& device_name);

/// A number that is new for each plan, or 0 if no fault is planned for this kind.
std::int64_t planned_fault(const std::string& kind);

void add(const std::string& counter, std::int64_t amount);

/// Of a counter or a setting.
std::int64_t value(const std::string& name);

/// Blocks until value("resets") has passed the given one.
void await_reset(std::int64_t resets);

} // namespace gr::gpufft::emulator
