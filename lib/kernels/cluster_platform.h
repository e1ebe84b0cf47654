// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How the blocks of a cluster hand values to each other, once in a kernel. Every thread
// calls open(), make_room(), send() for each of its values, and receive().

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

// Each block counts the bytes that reach it. That needs no fence, and no block waits for
// any but its own values. Two waits below are weaker than PTX's memory model asks, for 5
// to 10% of the speed: they rely on Hopper never caching shared memory, and on a block's
// barrier completing its reads. Check both before enabling clusters on another chip.

GPUFFT_INLINE unsigned address_of(const void* shared)
{
    return static_cast<unsigned>(__cvta_generic_to_shared(shared));
}

GPUFFT_INLINE unsigned counter()
{
    // Padded, so that the shared memory behind it starts on a whole row of banks.
    __shared__ uint64 bytes_due[16];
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

/// Waits until every block has started, and is done with its shared memory.
GPUFFT_INLINE void make_room()
{
    barrier();
    asm volatile("barrier.cluster.arrive.relaxed.aligned;"
                 "barrier.cluster.wait.aligned;"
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

/// Waits until this block has been sent so many bytes. The wait has only the block's
/// scope, as the cluster's would empty the L1 cache.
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
                     "mbarrier.try_wait.parity.shared::cta.b64 done, [%1], 0;"
                     "selp.s32 %0, 1, 0, done; }"
                     : "=r"(arrived)
                     : "r"(counter())
                     : "memory");
    }
}

#endif

} // namespace gr::gpufft::kernels::cluster
