// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <memory>
#include <mutex>
#include <utility>

namespace gr::gpufft::stream {

/// Passes the newest of something from the setters' threads to the block's thread.
template <class T>
class handover
{
public:
    void put(std::shared_ptr<T> value)
    {
        const std::lock_guard lock(d_mutex);
        // The old value is destroyed outside the lock: freeing device memory is slow.
        d_newest.swap(value);
    }

    std::shared_ptr<T> newest() const
    {
        const std::lock_guard lock(d_mutex);
        return d_newest;
    }

private:
    mutable std::mutex d_mutex;
    std::shared_ptr<T> d_newest;
};

} // namespace gr::gpufft::stream
