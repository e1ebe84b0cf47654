// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <boost/context/protected_fixedsize_stack.hpp>

#include <vector>

namespace gr::gpufft::emulator {

namespace context = boost::context;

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

} // namespace gr::gpufft::emulator
