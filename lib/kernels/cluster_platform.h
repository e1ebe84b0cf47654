// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How the blocks of a cluster hand values to each other, once in a kernel. Every thread
// calls open(), make_room(), send() for each of its values, and receive().

#include "cluster_counter.h"
#include "complex.h"

namespace gr::gpufft::kernels::cluster {

#ifdef GPUFFT_EMULATED

GPUFFT_INLINE void open() {}
GPUFFT_INLINE void make_room() { emulated_cluster_barrier(); }
GPUFFT_INLINE void receive(int bytes) { emulated_receive(bytes); }

template <class Real>
GPUFFT_INLINE void send(int block, complex<Real>* place, complex<Real> value)
{
    emulated_send(block, place, &value, sizeof value);
}

#else

// Each block counts the bytes that reach it, so none waits for any but its own values.
// Both handovers are a release and an acquire at the cluster's scope, as PTX's memory
// model asks. From CUDA 12.8 these can be confined to shared memory, which spares a wait
// for global memory and leaves the tables in the L1 cache.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define GPUFFT_RELEASE_SHARED "fence.release.sync_restrict::shared::cta.cluster;"
#define GPUFFT_ACQUIRE_SHARED "fence.acquire.sync_restrict::shared::cluster.cluster;"
#define GPUFFT_WAIT_ORDER ".relaxed.cluster"
#else
#define GPUFFT_RELEASE_SHARED "fence.acq_rel.cluster;"
#define GPUFFT_ACQUIRE_SHARED ""
#define GPUFFT_WAIT_ORDER ".acquire.cluster"
#endif

GPUFFT_INLINE unsigned address_of(const void* shared)
{
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

GPUFFT_INLINE unsigned counter()
{
    __shared__ uint64 bytes_due[cluster_counter_bytes / sizeof(uint64)];
    return address_of(bytes_due);
}

GPUFFT_INLINE unsigned in_block(int block, unsigned address)
{
    unsigned theirs;
    asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(theirs) : "r"(address), "r"(block));
    return theirs;
}

GPUFFT_INLINE void open()
{
    if (thread_index() == 0) {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;"
                     "fence.mbarrier_init.release.cluster;"
                     :
                     : "r"(counter())
                     : "memory");
    }
}

/// Waits until every block has started, and is done with its shared memory. Without the
/// release, a thread's last reads can be overtaken by another block's values.
GPUFFT_INLINE void make_room()
{
    asm volatile(GPUFFT_RELEASE_SHARED "barrier.cluster.arrive.relaxed.aligned;"
                                       "barrier.cluster.wait.acquire.aligned;"
                 :
                 :
                 : "memory");
}

/// To the same place in another block's shared memory.
template <class Real>
GPUFFT_INLINE void send(int block, complex<Real>* place, complex<Real> value)
{
    const unsigned target = in_block(block, address_of(place));
    const unsigned due = in_block(block, counter());
    if constexpr (sizeof(Real) == sizeof(float)) {
        asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.f32"
                     " [%0], {%1, %2}, [%3];"
                     :
                     : "r"(target), "f"(value.re), "f"(value.im), "r"(due)
                     : "memory");
    } else {
        asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.f64"
                     " [%0], {%1, %2}, [%3];"
                     :
                     : "r"(target), "d"(value.re), "d"(value.im), "r"(due)
                     : "memory");
    }
}

/// Waits until this block has been sent so many bytes. Each send() is a release.
GPUFFT_INLINE void receive(int bytes)
{
    if (thread_index() == 0) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                     :
                     : "r"(counter()), "r"(bytes)
                     : "memory");
    }
    for (int arrived = 0; arrived == 0;) {
        asm volatile("{ .reg .pred done;"
                     "mbarrier.try_wait.parity" GPUFFT_WAIT_ORDER
                     ".shared::cta.b64 done, [%1], 0;"
                     "selp.s32 %0, 1, 0, done; }"
                     : "=r"(arrived)
                     : "r"(counter())
                     : "memory");
    }
    asm volatile(GPUFFT_ACQUIRE_SHARED : : : "memory");
}

#endif

} // namespace gr::gpufft::kernels::cluster
