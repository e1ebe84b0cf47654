// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Several passes in one launch, so that what one writes is still in L2 when the next
// reads it. The slice is cut into pieces of frames. Each round of blocks takes one piece
// through each pass, a later pass trailing the one before it by 'lag' pieces.
//
// No vendor promises the order in which blocks start, so a block's work follows from a
// ticket that it draws once it is running. It waits only for lower tickets, whose holders
// are running too.

#include "transform.h"

namespace gr::gpufft::kernels {

/// One pass of a chain.
template <class Pass>
struct link {
    using pass = Pass;

    struct parameters {
        typename Pass::arguments whole;
        alignas(8) unsigned lines_per_piece;
        alignas(8) unsigned blocks_per_piece;
    };
};

template <class... Links>
struct chain_kernel {
    struct arguments {
        typename stage_list<Links...>::parameters links;
        unsigned* tickets;  ///< Drawn so far; zero at the start.
        unsigned* finished; ///< Blocks, by [link][piece]; zero at the start.
        alignas(8) unsigned blocks_per_round;
        alignas(8) unsigned pieces;
        alignas(8) unsigned lag;
        char* spent; ///< The last pass's source, if its lines lie one after another.
        int64 spent_line_bytes;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned ticket = block_ticket(given.tickets);
        dispatch<0, Links...>(given,
                              given.links,
                              0,
                              ticket / given.blocks_per_round,
                              ticket % given.blocks_per_round);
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

    /// 'awaited' is the earlier link's blocks for each piece.
    template <int Step, class Link, class... Later, class Rest>
    static GPUFFT_INLINE void dispatch(const arguments& given,
                                       const Rest& links,
                                       unsigned awaited,
                                       unsigned round,
                                       unsigned tile)
    {
        const auto& link = links.first;
        if constexpr (sizeof...(Later) > 0) {
            if (tile >= link.blocks_per_piece) {
                dispatch<Step + 1, Later...>(given,
                                             links.rest,
                                             link.blocks_per_piece,
                                             round,
                                             tile - link.blocks_per_piece);
                return;
            }
        }
        const unsigned piece = round - Step * given.lag; // Wraps round before the first.
        if (piece >= given.pieces) {
            return;
        }
        unsigned* finished = given.finished + Step * given.pieces + piece;
        const unsigned start = piece * link.lines_per_piece;
        const unsigned first = start + tile * Link::pass::lines_per_block;
        const unsigned end = start + link.lines_per_piece < link.whole.lines
                                 ? start + link.lines_per_piece
                                 : link.whole.lines;
        if (first < end) {
            if constexpr (Step > 0) {
                wait_for(finished - given.pieces, awaited);
            }
            Link::pass::run_tile(link.whole.stages, first, end);
            if constexpr (sizeof...(Later) == 0) {
                const unsigned next = first + Link::pass::lines_per_block;
                discard_lines<Link::pass::threads>(given, first, next < end ? next : end);
            }
        }
        if constexpr (sizeof...(Later) > 0) {
            barrier();
            if (thread_index() == 0) {
                count_and_release(finished);
            }
        }
    }

    /// Writing them back would be a third of the memory's traffic.
    template <int Threads>
    static GPUFFT_INLINE void
    discard_lines(const arguments& given, unsigned first, unsigned end)
    {
        if (given.spent == nullptr) {
            return;
        }
        barrier();
        char* const start = given.spent + first * given.spent_line_bytes;
        const auto bytes = static_cast<int>((end - first) * given.spent_line_bytes);
        // A cache line at either end may be shared with another block's.
        const int skipped = -reinterpret_cast<uint64>(start) % cache_line_bytes;
        for (int at = skipped + thread_index() * cache_line_bytes;
             at + cache_line_bytes <= bytes;
             at += Threads * cache_line_bytes) {
            discard(start + at);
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
