// SPDX-License-Identifier: GPL-3.0-or-later
#include "grid.h"

#include "guarded_memory.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <deque>
#include <optional>
#include <vector>

namespace gr::gpufft::emulator {
namespace {

namespace context = boost::context;

constexpr std::size_t shared_alignment = 16;

/// Mapping a stack costs far more than running a thread does, so they are kept.
class stack_pool
{
public:
    stack_pool() = default;
    stack_pool(const stack_pool&) = delete;
    stack_pool& operator=(const stack_pool&) = delete;
    ~stack_pool()
    {
        for (auto& stack : d_stacks)
            d_source.deallocate(stack);
    }

    /// A stack allocator for one fiber.
    struct loan {
        context::stack_context stack;
        context::stack_context allocate() const { return stack; }
        void deallocate(context::stack_context& /*returned*/) const {}
    };

    loan lend(unsigned thread)
    {
        while (d_stacks.size() <= thread)
            d_stacks.push_back(d_source.allocate());
        // Staggered, or the tops of all stacks would compete for the same cache sets.
        constexpr std::size_t stagger = 256, steps = 16;
        auto stack = d_stacks[thread];
        stack.sp = static_cast<char*>(stack.sp) - thread % steps * stagger;
        stack.size -= thread % steps * stagger;
        return { stack };
    }

private:
    context::protected_fixedsize_stack d_source{ 256 << 10 };
    std::vector<context::stack_context> d_stacks;
};

/// Each fiber is one thread of every cluster in turn. Most clusters are a single block.
class grid
{
public:
    grid(const kernel_link& kernel,
         const device::kernel_spec& spec,
         device::backend::launch_shape shape,
         const void* argument)
        : d_name(spec.type), d_state(*kernel.state)
    {
        d_state = { {},
                    {},
                    { shape.threads, 1, 1 },
                    { shape.blocks, 1, 1 },
                    nullptr,
                    [] { running->pause(stop::barrier); },
                    [] { running->pause(stop::cluster_barrier); },
                    [](int block, void* place, const void* value, int bytes) {
                        running->send(block, place, value, bytes);
                    },
                    [](int bytes) { running->receive(bytes); },
                    [](const void* /*address*/) { running->pause(stop::misaligned); } };
        if (shape.blocks % spec.cluster_blocks != 0)
            fail("a launch ends with part of a cluster");
        for (int block = 0; block < spec.cluster_blocks; ++block)
            d_shared.emplace_back(shape.shared_bytes, shared_alignment);
        thread_local stack_pool stacks;
        for (unsigned thread = 0; thread < shape.threads * d_shared.size(); ++thread)
            d_threads.emplace_back(std::allocator_arg,
                                   stacks.lend(thread),
                                   [=](context::fiber&& scheduler) -> context::fiber {
                                       d_scheduler = std::move(scheduler);
                                       for (;;) {
                                           kernel.run(argument);
                                           pause(stop::returned);
                                       }
                                   });
        running = this;
    }
    grid(const grid&) = delete;
    grid& operator=(const grid&) = delete;

    /// Unwinding a fiber is slow, and impossible inside a kernel. They own nothing, so
    /// they are forgotten.
    ~grid()
    {
        running = nullptr;
        for (auto& thread : d_threads)
            new (&thread) context::fiber;
    }

    void run()
    {
        for (unsigned first = 0; first < d_state.blocks.x; first += d_shared.size()) {
            for (auto& shared : d_shared)
                shared.poison();
            d_received.assign(d_shared.size(), 0);
            while (run_cluster(first) != stop::returned) {
            }
        }
        for (const auto& shared : d_shared)
            if (!shared.gaps_are_intact())
                fail("a write went outside shared memory");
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
    enum class stop { barrier, cluster_barrier, returned, misaligned, miscounted };

    /// Each block runs as far as it can before the next, so a missing wait shows.
    stop run_cluster(unsigned first_block)
    {
        std::optional<stop> common;
        for (unsigned rank = 0; rank < d_shared.size(); ++rank) {
            d_state.block.x = first_block + rank;
            d_state.shared_memory = d_shared[rank].data();
            // A missing barrier shows in one order of threads or in the other.
            bool backwards = d_state.block.x % 2 == 0;
            while (run_block(rank, backwards) == stop::barrier)
                backwards = !backwards;
            require_same_stop(common);
        }
        return d_stop;
    }

    stop run_block(unsigned rank, bool backwards)
    {
        std::optional<stop> common;
        const unsigned count = d_state.threads.x;
        for (unsigned turn = 0; turn < count; ++turn) {
            d_state.thread.x = backwards ? count - 1 - turn : turn;
            auto& thread = d_threads[rank * count + d_state.thread.x];
            thread = std::move(thread).resume();
            if (d_stop == stop::misaligned)
                fail("thread " + std::to_string(d_state.thread.x) +
                     " made a misaligned access");
            if (d_stop == stop::miscounted)
                fail("the bytes that were awaited are not those that were sent");
            require_same_stop(common);
        }
        return d_stop;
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
        if (d_received.at(d_state.block.x % d_shared.size()) != bytes)
            pause(stop::miscounted);
    }

    [[noreturn]] void fail(const std::string& what) const
    {
        throw device::error(what + " in block " + std::to_string(d_state.block.x) +
                            " of " + d_name);
    }

    static inline thread_local grid* running = nullptr;

    const std::string& d_name;
    thread_state& d_state;
    std::deque<guarded_memory> d_shared; ///< For each block of a cluster.
    std::vector<int> d_received;         ///< Bytes, likewise.
    std::vector<context::fiber> d_threads;
    context::fiber d_scheduler;
    stop d_stop = stop::returned; ///< Of the thread that ran last.
};

struct sigaction earlier_action = {};

/// The access is made again when this returns, and goes to whoever came before us.
void on_crash(int signal)
{
    grid::describe_crash();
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
    grid(kernel, spec, shape, argument).run();
}

} // namespace gr::gpufft::emulator
