// SPDX-License-Identifier: GPL-3.0-or-later
#include "grid.h"

#include "guarded_memory.h"
#include "stack_pool.h"

#include <boost/context/fiber.hpp>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <deque>
#include <optional>
#include <vector>

namespace gr::gpufft::emulator {
namespace {

constexpr std::size_t shared_alignment = 16;

/// Why a thread has stopped.
enum class stop {
    barrier,
    cluster_barrier,
    returned,
    fell_behind,
    waiting,
    misaligned,
    miscounted
};

struct launch {
    const kernel_link& kernel;
    const device::kernel_spec& spec;
    device::backend::launch_shape shape;
    const void* argument;
};

/// Runs one cluster after another, with a fiber for each thread. Most clusters are a
/// single block.
class processor
{
public:
    /// Processors with different numbers can be part-way through a cluster at once.
    processor(const launch& work, unsigned number)
        : d_name(work.spec.type), d_state(*work.kernel.state)
    {
        d_state = { {},
                    {},
                    { work.shape.threads, 1, 1 },
                    { work.shape.blocks, 1, 1 },
                    nullptr,
                    [] { running->pause(stop::barrier); },
                    [] { running->pause(stop::cluster_barrier); },
                    [](int block, void* place, const void* value, int bytes) {
                        running->send(block, place, value, bytes);
                    },
                    [](int bytes) { running->receive(bytes); },
                    [] { running->pause(stop::fell_behind); },
                    [] { running->pause(stop::waiting); },
                    [](const void* /*address*/) { running->pause(stop::misaligned); } };
        for (int block = 0; block < work.spec.cluster_blocks; ++block)
            d_shared.emplace_back(work.shape.shared_bytes, shared_alignment);
        thread_local stack_pool stacks;
        const auto threads = static_cast<unsigned>(work.shape.threads * d_shared.size());
        for (unsigned thread = 0; thread < threads; ++thread)
            d_threads.emplace_back(std::allocator_arg,
                                   stacks.lend(number * threads + thread),
                                   [=](context::fiber&& scheduler) -> context::fiber {
                                       d_scheduler = std::move(scheduler);
                                       for (;;) {
                                           work.kernel.run(work.argument);
                                           pause(stop::returned);
                                       }
                                   });
    }
    processor(const processor&) = delete;
    processor& operator=(const processor&) = delete;

    /// Unwinding a fiber is slow, and impossible inside a kernel. They own nothing, so
    /// they are forgotten.
    ~processor()
    {
        running = nullptr;
        for (auto& thread : d_threads)
            new (&thread) context::fiber;
    }

    bool is_idle() const { return d_stop == stop::returned; }

    void start(unsigned first_block)
    {
        for (auto& shared : d_shared)
            shared.poison();
        d_received.assign(d_shared.size(), 0);
        d_first_block = first_block;
        enter_block(0);
    }

    /// Runs until the cluster has returned, or one of its threads gives way. Each block
    /// runs as far as it can before the next, so a missing wait shows.
    stop advance()
    {
        running = this;
        for (;;) {
            resume_thread();
            if (d_stop == stop::fell_behind || d_stop == stop::waiting)
                return d_stop;
            require_same_stop(d_block_stop);
            if (++d_turn < d_state.threads.x)
                continue;
            d_turn = 0;
            d_block_stop.reset();
            d_backwards = !d_backwards;
            if (d_stop != stop::barrier && leave_block() && is_idle())
                return d_stop;
        }
    }

    void check_shared_memory() const
    {
        for (const auto& shared : d_shared)
            if (!shared.gaps_are_intact())
                fail("a write went outside shared memory");
    }

    [[noreturn]] void fail(const std::string& what) const
    {
        throw device::error(what + " in block " + std::to_string(d_state.block.x) +
                            " of " + d_name);
    }

    static void describe_crash()
    {
        if (running)
            std::fprintf(stderr,
                         "emulator: bad memory access in thread %u of block %u of %s\n",
                         running->d_state.thread.x,
                         running->d_state.block.x,
                         running->d_name.c_str());
    }

private:
    void enter_block(unsigned rank)
    {
        d_rank = rank;
        // A missing barrier shows in one order of threads or in the other.
        d_backwards = (d_first_block + rank) % 2 == 0;
    }

    /// Whether it was the cluster's last.
    bool leave_block()
    {
        require_same_stop(d_cluster_stop);
        enter_block((d_rank + 1) % d_shared.size());
        if (d_rank == 0)
            d_cluster_stop.reset();
        return d_rank == 0;
    }

    void resume_thread()
    {
        const unsigned count = d_state.threads.x;
        d_state.block.x = d_first_block + d_rank;
        d_state.thread.x = d_backwards ? count - 1 - d_turn : d_turn;
        d_state.shared_memory = d_shared[d_rank].data();
        auto& thread = d_threads[d_rank * count + d_state.thread.x];
        thread = std::move(thread).resume();
        if (d_stop == stop::misaligned)
            fail("thread " + std::to_string(d_state.thread.x) +
                 " made a misaligned access");
        if (d_stop == stop::miscounted)
            fail("the bytes that were awaited are not those that were sent");
    }

    void require_same_stop(std::optional<stop>& common) const
    {
        if (common.value_or(d_stop) != d_stop)
            fail("some threads missed a barrier at which others wait");
        common = d_stop;
    }

    void pause(stop why)
    {
        d_stop = why;
        d_scheduler = std::move(d_scheduler).resume();
    }

    void send(int rank, void* place, const void* value, int bytes)
    {
        const auto offset =
            static_cast<char*>(place) - static_cast<char*>(d_state.shared_memory);
        std::memcpy(d_shared.at(rank).data() + offset, value, bytes);
        d_received.at(rank) += bytes;
    }

    void receive(int bytes)
    {
        pause(stop::cluster_barrier);
        if (d_received.at(d_rank) != bytes)
            pause(stop::miscounted);
    }

    static inline thread_local processor* running = nullptr;

    const std::string& d_name;
    thread_state& d_state;
    std::deque<guarded_memory> d_shared; ///< For each block of a cluster.
    std::vector<int> d_received;         ///< Bytes, likewise.
    std::vector<context::fiber> d_threads;
    context::fiber d_scheduler;
    unsigned d_first_block = 0;
    unsigned d_rank = 0; ///< Of the block whose turn it is.
    unsigned d_turn = 0; ///< Of its threads.
    bool d_backwards = false;
    stop d_stop = stop::returned; ///< Of the thread that ran last.
    std::optional<stop> d_block_stop;
    std::optional<stop> d_cluster_stop;
};

/// Starts clusters from the last to the first. The first processor's block falls behind
/// where it offers to, and the second processor then runs blocks until one has to wait.
void run_all(const launch& work)
{
    unsigned unstarted = work.shape.blocks;
    const auto take_work = [&](processor& unit) {
        if (unit.is_idle() && unstarted != 0) {
            unstarted -= work.spec.cluster_blocks;
            unit.start(unstarted);
            return true;
        }
        return !unit.is_idle();
    };
    processor first(work, 0);
    std::optional<processor> second;
    while (take_work(first)) {
        const stop why = first.advance();
        if (why == stop::returned)
            continue;
        if (!second)
            second.emplace(work, 1);
        bool finished_one = false;
        while (take_work(*second) && second->advance() != stop::waiting)
            finished_one = finished_one || second->is_idle();
        if (why == stop::waiting && !finished_one)
            first.fail("a wait is for a block that has not started");
    }
    while (second && take_work(*second))
        if (second->advance() == stop::waiting)
            second->fail("a wait is for what no block does");
    first.check_shared_memory();
    if (second)
        second->check_shared_memory();
}

struct sigaction earlier_action = {};

/// The access is made again when this returns, and goes to whoever came before us.
void on_crash(int signal)
{
    processor::describe_crash();
    ::sigaction(signal, &earlier_action, nullptr);
}

bool catch_crashes()
{
    struct sigaction action = {};
    action.sa_handler = on_crash;
    return ::sigaction(SIGSEGV, &action, &earlier_action) == 0;
}

} // namespace

void run_grid(const kernel_link& kernel,
              const device::kernel_spec& spec,
              device::backend::launch_shape shape,
              const void* argument)
{
    [[maybe_unused]] static const bool caught = catch_crashes();
    if (shape.blocks % spec.cluster_blocks != 0)
        throw device::error("a launch of " + spec.type + " ends with part of a cluster");
    run_all({ kernel, spec, shape, argument });
}

} // namespace gr::gpufft::emulator
