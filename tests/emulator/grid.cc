// SPDX-License-Identifier: GPL-3.0-or-later
#include "grid.h"

#include "guarded_memory.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

#include <csignal>
#include <cstdio>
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

/// Each fiber is one thread of every block in turn.
class grid
{
public:
    grid(const kernel_link& kernel,
         const std::string& name,
         device::backend::launch_shape shape,
         const void* argument)
        : d_name(name),
          d_state(*kernel.state),
          d_shared(shape.shared_bytes, shared_alignment)
    {
        d_state = { {},
                    {},
                    { shape.threads, 1, 1 },
                    { shape.blocks, 1, 1 },
                    d_shared.data(),
                    [] { running->pause(); },
                    [](const void* /*address*/) {
                        running->d_misaligned = true;
                        running->pause();
                    } };
        thread_local stack_pool stacks;
        for (unsigned thread = 0; thread < shape.threads; ++thread)
            d_threads.emplace_back(std::allocator_arg,
                                   stacks.lend(thread),
                                   [=](context::fiber&& scheduler) -> context::fiber {
                                       d_scheduler = std::move(scheduler);
                                       for (;;) {
                                           kernel.run(argument);
                                           ++d_returned;
                                           pause();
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
        for (d_state.block.x = 0; d_state.block.x < d_state.blocks.x; ++d_state.block.x) {
            d_shared.poison();
            // A missing barrier shows in one order of threads or in the other.
            bool backwards = d_state.block.x % 2 == 0;
            for (d_returned = 0; d_returned == 0; backwards = !backwards)
                run_to_barrier(backwards);
            if (d_returned != d_threads.size())
                fail("some threads returned while others wait at a barrier");
        }
        if (!d_shared.gaps_are_intact())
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
    void run_to_barrier(bool backwards)
    {
        const unsigned count = d_state.threads.x;
        for (unsigned turn = 0; turn < count; ++turn) {
            d_state.thread.x = backwards ? count - 1 - turn : turn;
            auto& thread = d_threads[d_state.thread.x];
            thread = std::move(thread).resume();
            if (d_misaligned)
                fail("thread " + std::to_string(d_state.thread.x) +
                     " made a misaligned access");
        }
    }

    void pause() { d_scheduler = std::move(d_scheduler).resume(); }

    [[noreturn]] void fail(const std::string& what) const
    {
        throw device::error(what + " in block " + std::to_string(d_state.block.x) +
                            " of " + d_name);
    }

    static inline thread_local grid* running = nullptr;

    const std::string& d_name;
    thread_state& d_state;
    guarded_memory d_shared;
    std::vector<context::fiber> d_threads;
    context::fiber d_scheduler;
    std::size_t d_returned = 0;
    bool d_misaligned = false;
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
              const std::string& kernel_name,
              device::backend::launch_shape shape,
              const void* argument)
{
    [[maybe_unused]] static const bool caught = catch_crashes();
    grid(kernel, kernel_name, shape, argument).run();
}

} // namespace gr::gpufft::emulator
