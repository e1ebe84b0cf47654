// SPDX-License-Identifier: GPL-3.0-or-later
#include "work_queue.h"

#include "device/device.h"
#include "faults.h"

#include <thread>

namespace gr::gpufft::emulator {

void marker::reach(const std::string& failure)
{
    const std::lock_guard lock(d_mutex);
    d_reached = true;
    d_failure = failure;
    d_time = clock::now();
    d_changed.notify_all();
}

bool marker::is_reached()
{
    const std::lock_guard lock(d_mutex);
    return check();
}

void marker::await()
{
    std::unique_lock lock(d_mutex);
    d_changed.wait(lock, [this] { return check(); });
}

marker::clock::time_point marker::time()
{
    const std::lock_guard lock(d_mutex);
    return d_time;
}

bool marker::check() const
{
    if (!d_failure.empty())
        throw device::error(d_failure);
    return d_reached;
}

work_queue::work_queue(const std::string& device_name)
{
    // Detached, since destroying a stream waits for nothing, not even if it hangs.
    std::thread(serve, d_state, device_name).detach();
}

work_queue::~work_queue() { d_state->push({}); }

void work_queue::push(std::function<void()> work)
{
    d_state->push({ std::move(work), nullptr });
}

std::shared_ptr<marker> work_queue::mark()
{
    auto added = std::make_shared<marker>();
    d_state->push({ nullptr, added });
    return added;
}

void work_queue::shared_state::push(item next)
{
    const std::lock_guard lock(mutex);
    items.push_back(std::move(next));
    changed.notify_one();
}

work_queue::item work_queue::shared_state::pop()
{
    std::unique_lock lock(mutex);
    changed.wait(lock, [this] { return !items.empty(); });
    auto next = std::move(items.front());
    items.pop_front();
    return next;
}

void work_queue::serve(const std::shared_ptr<shared_state>& state,
                       const std::string& name)
{
    std::string failure;
    for (;;) {
        const auto next = state->pop();
        if (next.mark) {
            next.mark->reach(failure);
        } else if (!next.work) {
            return;
        } else if (failure.empty()) {
            try {
                std::this_thread::sleep_for(std::chrono::microseconds(value("delay_us")));
                next.work();
            } catch (const std::exception& cause) {
                failure = name + ": queued work failed: " + cause.what();
            }
        }
    }
}

} // namespace gr::gpufft::emulator
