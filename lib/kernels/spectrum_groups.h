// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A spectrum's first kernel takes a group of frames from raw samples to their summed
// power without leaving the registers. Groups are fixed by the average alone, and a cut
// one is resumed where it stopped, so no bit depends on how the stream arrives.

#include "accumulate.h"
#include "transform.h"

namespace gr::gpufft::kernels {

/// Asks for a run of memory to be brought into L2, by a team of threads.
template <int Bytes, int Team>
GPUFFT_INLINE void prefetch_span(const char* first, int member)
{
    constexpr int line_bytes = 128;
    GPUFFT_UNROLL
    for (int offset = 0; offset < Bytes; offset += Team * line_bytes) {
        const position byte = position::under(Team, member) * line_bytes + offset;
        if (byte.below(Bytes)) {
            prefetch(byte.in(first));
        }
    }
}

/// The frames of a group that lie within a run.
struct group_span {
    GPUFFT_INLINE group_span(const averaging_run& run, int64 group)
    {
        const int64 average = group / run.groups_per_average;
        const int64 start = average * run.average +
                            (group - average * run.groups_per_average) * run.group_frames;
        const int64 average_end = (average + 1) * run.average;
        const int64 end = start + run.group_frames < average_end
                              ? start + run.group_frames
                              : average_end;
        resumed = start < run.first_frame;
        const int64 begin = resumed ? run.first_frame : start;
        first = static_cast<unsigned>(begin - run.first_frame);
        count = static_cast<int>((end < run.end_frame ? end : run.end_frame) - begin);
    }

    unsigned first = 0; ///< Counted from the run's first frame.
    int count = 0;
    bool resumed = false;
};

/// One line is one group. Method may leave any phase on the first Bins elements.
template <class Tile,
          class Source,
          class Method,
          int Bins,
          int Detectors,
          int SampleBytes,
          int Size>
struct group_kernel {
    using arguments = group_arguments;
    using real = typename Tile::real;
    using share = typename Method::result;

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const averaging_run& run = given.run;
        auto mine =
            block_pass<Tile, lines_in_place<1, 1, 1, 1>>{ given.transform,
                                                          block_index() * Tile::lines,
                                                          given.transform.lines }
                .my_task();
        const int64 group = mine.target.outer;
        const group_span span(run, run.first_group + group);

        real totals[detector_rows][share::slots];
        for_each_detector<Detectors>([&](auto row) {
            constexpr int r = decltype(row)::value;
            const auto* carried = static_cast<const real*>(run.carried_group[r]);
            share::for_each(mine.to.member, [&](int slot, position k) {
                totals[r][slot] = span.resumed && k.below(Bins)
                                      ? *k.in(carried)
                                      : empty_average<r, real>();
            });
        });

        const int rounds = Tile::lines == 1 ? span.count : longest_group(run);
        GPUFFT_ROLLED_LOOP
        for (int frame = 0; frame < rounds; ++frame) {
            // A team that has run out repeats its first frame, to keep the barriers.
            const bool counts = Tile::lines == 1 || frame < span.count;
            mine.source.outer = span.first + (counts ? frame : 0);
            if (frame + 1 < span.count) {
                prefetch_span<Size * SampleBytes, Tile::team>(
                    static_cast<const char*>(given.transform.input[0]) +
                        (mine.source.outer + 1) * given.transform.hop * SampleBytes,
                    mine.to.member);
            }
            // Twiddles and the window held from frame to frame would spill the sums.
            mine.from.member = mine.to.member = recomputed(mine.to.member);
            const share bins = Method::template compute<Source, true>(mine);
            if (counts) {
                add_frame(totals, bins, mine.to.member);
            }
        }

        for_each_detector<Detectors>([&](auto row) {
            auto* sums = static_cast<real*>(run.groups[row.value]) + group * Bins;
            share::for_each(mine.to.member, [&](int slot, position k) {
                if (mine.target.exists && k.below(Bins)) {
                    *k.in(sums) = totals[row.value][slot];
                }
            });
        });
    }

private:
    static GPUFFT_INLINE int longest_group(const averaging_run& run)
    {
        const int64 frames = run.end_frame - run.first_frame;
        return frames < run.group_frames ? static_cast<int>(frames) : run.group_frames;
    }

    static GPUFFT_INLINE void
    add_frame(real (&totals)[detector_rows][share::slots], const share& bins, int member)
    {
        for_each_detector<Detectors>([&](auto row) {
            constexpr int r = decltype(row)::value;
            share::for_each(member, [&](int slot, position) {
                const complex<real> bin = bins.values[slot];
                real& total = totals[r][slot];
                total = r == mean_row
                            ? fused(bin.re, bin.re, fused(bin.im, bin.im, total))
                            : accumulate<r>(total, power(bin));
            });
        });
    }
};

} // namespace gr::gpufft::kernels
