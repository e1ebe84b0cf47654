// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// All that differs between NVRTC, hipRTC and the host compiler. The emulated device
// defines HIP's built-in names before it includes a kernel; kernels include no system
// header, as the run-time compilers have none.

#include "platform_basics.h"

#ifdef GPUFFT_EMULATED
#define GPUFFT_UNROLL
#define GPUFFT_ROLLED_LOOP
#else
#define GPUFFT_UNROLL _Pragma("unroll")
#define GPUFFT_ROLLED_LOOP _Pragma("unroll 1")
#endif

namespace gr::gpufft::kernels {

GPUFFT_INLINE int thread_index() { return static_cast<int>(threadIdx.x); }
GPUFFT_INLINE unsigned block_index() { return blockIdx.x; }
GPUFFT_INLINE void barrier() { __syncthreads(); }
/// A barrier, which gives the number of threads that said yes.
GPUFFT_INLINE int count_in_block(bool yes) { return __syncthreads_count(yes ? 1 : 0); }

/// The block's dynamic shared memory, aligned to 16 bytes.
template <class T>
GPUFFT_INLINE T* shared_memory()
{
#ifdef GPUFFT_EMULATED
    return static_cast<T*>(emulated_shared_memory());
#else
    extern __shared__ __attribute__((aligned(16))) unsigned char block_memory[];
    return reinterpret_cast<T*>(block_memory);
#endif
}

GPUFFT_INLINE float half_to_float(unsigned short bits)
{
#ifdef __CUDACC_RTC__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#elif defined(GPUFFT_EMULATED)
    return emulated_half_to_float(bits);
#else
    _Float16 value;
    __builtin_memcpy(&value, &bits, sizeof bits);
    return static_cast<float>(value);
#endif
}

GPUFFT_INLINE unsigned short float_to_half(float value)
{
    unsigned short bits = 0;
#ifdef __CUDACC_RTC__
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#elif defined(GPUFFT_EMULATED)
    bits = emulated_float_to_half(value);
#else
    const auto rounded = static_cast<_Float16>(value);
    __builtin_memcpy(&bits, &rounded, sizeof bits);
#endif
    return bits;
}

/// With its sign. Newer NVIDIA chips convert a whole int to float in a faster unit than a
/// short, and the compiler must not see that this is one.
GPUFFT_INLINE int upper_half(int word)
{
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 860
    asm("prmt.b32 %0, %0, 0, 0xbb32;" : "+r"(word));
    return word;
#else
    return word >> 16;
#endif
}

/// The same value, which the compiler must take as new. What is derived from it is then
/// computed again where it is used, and not held in registers from an earlier use.
GPUFFT_INLINE int recomputed(int value)
{
#ifdef __CUDACC_RTC__
    asm volatile("" : "+r"(value));
#endif
    return value;
}

/// Keeps the compiler from moving later work among earlier loads. Left alone, NVIDIA's
/// issues about 22 of them, and waits for memory again for the rest. The instruction only
/// signals a profiler: it is no barrier, and orders no access.
GPUFFT_INLINE void issue_loads()
{
#ifdef __CUDACC_RTC__
    asm volatile("pmevent 0;" : : : "memory");
#endif
}

/// Asks for an address's cache line to be brought into L2. Only a hint.
GPUFFT_INLINE void prefetch([[maybe_unused]] const void* address)
{
#ifdef __CUDACC_RTC__
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

constexpr int cache_line_bytes = 128;

/// Says that an aligned cache line will not be read again before it is written, so that
/// L2 need not write it back to memory. It counts as a write of any value.
GPUFFT_INLINE void discard([[maybe_unused]] char* line)
{
#ifdef GPUFFT_EMULATED
    __builtin_memset(line, 0xff, cache_line_bytes);
#elif defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 800 &&                                 \
    __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1104
    asm volatile("discard.global.L2 [%0], 128;" : : "l"(line) : "memory");
#endif
}

/// Ends the launch, so that the host's next wait fails.
GPUFFT_INLINE void fail_launch()
{
#ifdef __CUDACC_RTC__
    __trap();
#else
    __builtin_trap();
#endif
}

/// For a thread that waits for another block. A real device runs both at once.
GPUFFT_INLINE void let_others_run()
{
#ifdef GPUFFT_EMULATED
    emulated_wait();
#endif
}

/// The next of a launch's numbers. It orders no other access.
GPUFFT_INLINE unsigned draw_ticket(unsigned* tickets)
{
    const unsigned ticket = atomicAdd(tickets, 1U);
#ifdef GPUFFT_EMULATED
    emulated_fall_behind();
#endif
    return ticket;
}

/// Adds one to a counter, after all that the block has written can be seen everywhere.
/// Neither this nor acquire() exists below sm_70, where no passes are chained.
GPUFFT_INLINE void count_and_release(unsigned* counter)
{
#ifdef __CUDACC_RTC__
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" : : "l"(counter) : "memory");
#else
    __atomic_fetch_add(counter, 1, __ATOMIC_RELEASE);
#endif
}

/// Reads a counter, and with it what those who counted had written.
GPUFFT_INLINE unsigned acquire(const unsigned* counter)
{
#ifdef __CUDACC_RTC__
    unsigned count;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];"
                 : "=r"(count)
                 : "l"(counter)
                 : "memory");
    return count;
#else
    return __atomic_load_n(counter, __ATOMIC_ACQUIRE);
#endif
}

} // namespace gr::gpufft::kernels
