// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "device/backend.h"

#include <mutex>
#include <string>
#include <vector>

namespace gr::gpufft::device {

/// Waits for one device with a deadline, and knows whether it hangs. Thread-safe.
class watchdog
{
public:
    watchdog(backend::context& context, std::string device_name);

    /// The deadline is GPUFFT_TIMEOUT seconds, by default 60.
    void wait(const backend::handle& event);

    /// Frees now, or once the device no longer hangs: it may still use the resource, and
    /// the driver would block until it had finished.
    void release(backend::handle resource);

    /// Frees what release() has kept, if the device has caught up. False if it has not.
    bool recover();

private:
    backend::context& d_context;
    std::string d_device_name;
    std::mutex d_mutex;
    std::vector<backend::handle> d_overdue_events;
    std::vector<backend::handle> d_kept;
};

} // namespace gr::gpufft::device
