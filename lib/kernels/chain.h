// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Several passes in one launch, so that what one writes is still in L2 when the next
// reads it. The batch is cut into slices of frames. Each round of blocks takes one slice
// through each pass, a later pass trailing the one before it by 'lag' slices.
//
// No vendor promises the order in which blocks start, so a block's work follows from a
// ticket that it draws once it is running. It waits only for lower tickets, whose holders
// are running too.

#include "transform.h"

namespace gr::gpufft::kernels {

template <class... Passes>
struct chain_kernel {
    using arguments = chain_arguments;

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned ticket = block_ticket(given.tickets);
        dispatch<0, Passes...>(
            given, ticket / given.blocks_per_round, ticket % given.blocks_per_round);
    }

private:
    /// Tens of seconds. Only a fault makes a block wait for more than microseconds.
    static constexpr unsigned most_polls = 1U << 26U;

    static GPUFFT_INLINE unsigned block_ticket(unsigned* tickets)
    {
        auto* const drawn = shared_memory<unsigned>();
        if (thread_index() == 0) {
            *drawn = draw_ticket(tickets);
        }
        barrier();
        const unsigned ticket = *drawn;
        barrier(); // The passes use the same memory.
        return ticket;
    }

    template <int Step, class Pass, class... Later>
    static GPUFFT_INLINE void
    dispatch(const arguments& given, unsigned round, unsigned tile)
    {
        const chain_link& link = given.links[Step];
        if constexpr (sizeof...(Later) > 0) {
            if (tile >= link.blocks_per_slice) {
                dispatch<Step + 1, Later...>(given, round, tile - link.blocks_per_slice);
                return;
            }
        }
        const unsigned slice = round - Step * given.lag; // Wraps round before the first.
        if (slice >= given.slices) {
            return;
        }
        unsigned* finished = given.finished + Step * given.slices + slice;
        const unsigned start = slice * link.lines_per_slice;
        const unsigned first = start + tile * link.lines_per_block;
        const unsigned end = start + link.lines_per_slice < link.pass.lines
                                 ? start + link.lines_per_slice
                                 : link.pass.lines;
        if (first < end) {
            if constexpr (Step > 0) {
                wait_for(finished - given.slices, given.links[Step - 1].blocks_per_slice);
            }
            Pass::run_tile(link.pass, first, end);
        }
        if constexpr (sizeof...(Later) > 0) {
            barrier();
            if (thread_index() == 0) {
                count_and_release(finished);
            }
        }
    }

    static GPUFFT_INLINE void wait_for(const unsigned* finished, unsigned blocks)
    {
        if (thread_index() == 0) {
            for (unsigned polls = 0; acquire(finished) < blocks; ++polls) {
                if (polls == most_polls) {
                    fail_launch();
                }
                let_others_run();
            }
        }
        barrier();
    }
};

} // namespace gr::gpufft::kernels
