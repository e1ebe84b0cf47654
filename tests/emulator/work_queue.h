// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

namespace gr::gpufft::emulator {

/// One recording of an event.
class marker
{
public:
    using clock = std::chrono::steady_clock;

    void reach(const std::string& failure);
    /// Both throw device::error if the work before the marker failed.
    bool is_reached();
    void await();
    clock::time_point time();

private:
    bool check() const;

    std::mutex d_mutex;
    std::condition_variable d_changed;
    bool d_reached = false;
    std::string d_failure;
    clock::time_point d_time;
};

/// A stream: its own thread runs the work in order. After one piece has thrown, the rest
/// is skipped, and every later marker reports why. The queue runs dry after its end.
class work_queue
{
public:
    explicit work_queue(const std::string& device_name);
    work_queue(const work_queue&) = delete;
    work_queue& operator=(const work_queue&) = delete;
    ~work_queue();

    void push(std::function<void()> work);
    std::shared_ptr<marker> mark();

private:
    struct item {
        std::function<void()> work;
        std::shared_ptr<marker> mark; ///< With neither, the thread ends.
    };

    struct shared_state {
        std::mutex mutex;
        std::condition_variable changed;
        std::deque<item> items;

        void push(item next);
        item pop();
    };

    static void serve(const std::shared_ptr<shared_state>& state,
                      const std::string& name);

    std::shared_ptr<shared_state> d_state = std::make_shared<shared_state>();
};

} // namespace gr::gpufft::emulator
