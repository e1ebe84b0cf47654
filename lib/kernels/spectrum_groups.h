// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A spectrum's first kernel takes a group of frames from raw samples to their summed
// power without leaving the registers. Groups are fixed by the average alone, and a cut
// one is resumed where it stopped, so no bit depends on how the stream arrives.

#include "group_total.h"
#include "transform.h"

namespace gr::gpufft::kernels {

/// Asks for a run of memory to be brought into L2, by a team of threads.
template <int Bytes, int Team>
GPUFFT_INLINE void prefetch_span(const char* first, int member)
{
    GPUFFT_UNROLL
    for (int offset = 0; offset < Bytes; offset += Team * cache_line_bytes) {
        const position byte = position::under(Team, member) * cache_line_bytes + offset;
        if (byte.below(Bytes)) {
            prefetch(byte.in(first));
        }
    }
}

/// One line is one group. Method may leave any phase on the bins. A frame has FrameBytes.
template <class Tile, class Source, class Method, int FrameBytes, class... Totals>
struct group_kernel {
    using share = typename Method::result;
    using all_totals = stage_list<typename Totals::template held<share>...>;

    struct arguments {
        typename Source::parameters source;
        typename Method::parameters method;
        typename all_totals::parameters totals;
        averaging_run run;
        const char* input; ///< For prefetching.
        int64 hop_bytes;
        alignas(8) unsigned groups;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        auto mine =
            block_pass<Tile, lines_in_place<1, 1, 1, 1>>{ block_index() * Tile::lines,
                                                          given.groups }
                .my_task();
        const group_span span(given.run, given.run.first_group + mine.target.outer);
        all_totals totals;
        totals.for_each(given.totals, [&](auto& total, const auto& its) {
            total.start(its, span.resumed, mine.to.member);
        });

        const int rounds = Tile::lines == 1 ? span.count : longest_group(given.run);
        GPUFFT_ROLLED_LOOP
        for (int frame = 0; frame < rounds; ++frame) {
            // A team that has run out repeats its first frame, to keep the barriers.
            const bool counts = Tile::lines == 1 || frame < span.count;
            mine.source.outer = span.first + (counts ? frame : 0);
            if (frame + 1 < span.count) {
                prefetch_span<FrameBytes, Tile::team>(
                    given.input + (mine.source.outer + 1) * given.hop_bytes,
                    mine.to.member);
            }
            // Twiddles and the window held from frame to frame would spill the sums.
            mine.from.member = mine.to.member = recomputed(mine.to.member);
            const share bins = Method::template compute<true>(
                given.method, Source(given.source, mine.source), mine);
            if (counts) {
                totals.for_each(given.totals, [&](auto& total, const auto&) {
                    total.add_powers(bins, mine.to.member);
                });
            }
        }

        totals.for_each(given.totals, [&](const auto& total, const auto& its) {
            total.store(its, mine.target, mine.to.member);
        });
    }

private:
    static GPUFFT_INLINE int longest_group(const averaging_run& run)
    {
        const int64 frames = run.end_frame - run.first_frame;
        return frames < run.group_frames ? static_cast<int>(frames) : run.group_frames;
    }
};

} // namespace gr::gpufft::kernels
