// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Small kernels that test the devices themselves.

#include "platform.h"

namespace gr::gpufft::kernels {

struct probe_arguments {
    const float* input;
    float* output;
};

/// Reverses each block's values through the last words of shared memory.
template <int Threads, int SharedWords = Threads, bool Synchronized = true>
struct reverse_probe {
    using arguments = probe_arguments;
    static GPUFFT_INLINE void run(const arguments& given)
    {
        float* const shared = shared_memory<float>() + SharedWords - Threads;
        const unsigned at = block_index() * Threads + thread_index();
        shared[thread_index()] = given.input[at];
        if (Synchronized)
            barrier();
        given.output[at] = shared[Threads - 1 - thread_index()];
    }
};

struct divergent_probe {
    using arguments = probe_arguments;
    static GPUFFT_INLINE void run(const arguments& /*given*/)
    {
        if (thread_index() != 1)
            barrier();
    }
};

/// Each block adds one to what the block before it has left. The output is a count of
/// tickets, and then a flag and a value for each block.
template <bool DrawsTicket, bool Waits>
struct relay_probe {
    using arguments = probe_arguments;
    static GPUFFT_INLINE void run(const arguments& given)
    {
        if (thread_index() != 0)
            return;
        auto* const counters = reinterpret_cast<unsigned*>(given.output);
        const int64 mine = 1 + 2 * (DrawsTicket ? draw_ticket(counters) : block_index());
        while (Waits && mine > 1 && acquire(counters + mine - 2) == 0)
            let_others_run();
        given.output[mine + 1] = 1 + (mine > 1 ? given.output[mine - 1] : 0);
        count_and_release(counters + mine);
    }
};

struct wide_copy_probe {
    using arguments = probe_arguments;
    struct alignas(8) pair {
        float first, second;
    };
    static GPUFFT_INLINE void run(const arguments& given)
    {
        reinterpret_cast<pair*>(given.output)[thread_index()] =
            reinterpret_cast<const pair*>(given.input)[thread_index()];
    }
};

/// An array that is indexed at run time cannot stay in registers.
struct spilling_probe {
    using arguments = probe_arguments;
    static constexpr int count = 512;
    static GPUFFT_INLINE void run(const arguments& given)
    {
        float values[count];
        for (int i = 0; i < count; ++i)
            values[static_cast<int>(given.input[i])] = given.input[i + thread_index()];
        given.output[thread_index()] = values[thread_index()];
    }
};

} // namespace gr::gpufft::kernels
