// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What the emulator and a compiled kernel know of each other.

namespace gr::gpufft::emulator {

struct index3 {
    unsigned x, y, z;
};

/// One per loaded kernel. The emulator fills it in before it lets a thread run.
struct thread_state {
    index3 thread, block, threads, blocks;
    void* shared_memory;
    void (*barrier)();
    void (*cluster_barrier)();
    /// To the same place in the shared memory of another block of the cluster.
    void (*send)(int block, void* place, const void* value, int bytes);
    void (*receive)(int bytes); ///< Ends the thread unless its block is sent so many.
    void (*fall_behind)();      ///< Lets later blocks go first, for as long as they can.
    void (*wait)();             ///< For another block.
    void (*misaligned)(const void* address); ///< Ends the thread.
};

struct kernel_link {
    thread_state* state;
    void (*run)(const void* argument);
    unsigned long argument_bytes;
};

} // namespace gr::gpufft::emulator
