// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Averaged spectra, in two kernels. The first takes a group of frames from raw samples
// to their summed power without leaving the registers; the second adds the groups in f64.
// Groups are fixed by the average alone, and a cut one is resumed where it stopped, so
// no bit depends on how the stream arrives.

#include "transform.h"

namespace gr::gpufft::kernels {

GPUFFT_INLINE float infinity() { return coding::same_bits<float>(0x7f800000U); }

/// What a detector starts from. Powers are never negative.
template <int Row, class Real>
GPUFFT_INLINE Real empty_average()
{
    return Row == min_row ? static_cast<Real>(infinity()) : 0;
}

/// A NaN on either side wins.
template <int Row, class Real>
GPUFFT_INLINE Real accumulate(Real total, Real power)
{
    if constexpr (Row == mean_row) {
        return total + power;
    } else {
        const bool better = Row == max_row ? power > total : power < total;
        return better || power != power ? power : total; // NOLINT(misc-redundant-*)
    }
}

/// body(row) for each detector in the set.
template <int Detectors, class Body>
GPUFFT_INLINE void for_each_detector(const Body& body)
{
    unrolled<detector_rows>([&](auto row) {
        if constexpr ((Detectors >> decltype(row)::value & 1) != 0) {
            body(row);
        }
    });
}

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
            block_pass<Tile, lines_in_place<1, 1, 1, 1>>{ given.transform, block_index() }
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

/// One thread is one bin of one average, or of them all in turn when they are smoothed.
template <class Real, class Sample, int Bins, int Detectors, int Threads>
struct average_kernel {
    using arguments = average_arguments;

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned thread = block_index() * Threads + thread_index();
        const auto lane = static_cast<int>(thread / Bins);
        const auto bin = static_cast<int>(thread % Bins);
        if (lane < given.lanes) {
            for_each_detector<Detectors>(
                [&](auto row) { run_detector<decltype(row)::value>(given, lane, bin); });
        }
    }

private:
    template <int Row>
    static GPUFFT_INLINE void run_detector(const arguments& given, int lane, int bin)
    {
        const averaging_run& run = given.run;
        const int64 finished = given.finished;
        double smoothed = Row == mean_row && given.smoothed_in != nullptr
                              ? given.smoothed_in[bin]
                              : infinity();
        for (int64 index = lane; index < given.averages; index += given.lanes) {
            double total = add_groups<Row>(given, index, bin);
            if (index == finished) {
                given.carried_out[Row][bin] = total;
                break;
            }
            total *= bin > 0 && bin < given.doubled_below ? 2 : 1;
            if constexpr (Row == mean_row) {
                total = smooth(given, smoothed, mean_of(given, total));
                smoothed = total;
                if (index == finished - 1) {
                    given.smoothed_out[bin] = total;
                }
            }
            const int moved = bin + given.shift;
            static_cast<Sample*>(
                given
                    .outputs[Row])[index * Bins + (moved < Bins ? moved : moved - Bins)] =
                encode<Sample>(complex<Real>{ reading(given, total), 0 });
        }
    }

    /// Adds the groups of one average that the run finishes, and carries the one it cuts.
    template <int Row>
    static GPUFFT_INLINE double add_groups(const arguments& given, int64 index, int bin)
    {
        const averaging_run& run = given.run;
        const int64 frames = run.end_frame - index * run.average;
        const int64 start = index * run.groups_per_average - run.first_group;
        const int64 end = start + (frames >= run.average ? run.groups_per_average
                                                         : frames / run.group_frames);
        const auto* groups = static_cast<const Real*>(run.groups[Row]) + bin;
        double total =
            start < 0 ? given.carried_in[Row][bin] : empty_average<Row, double>();
        for (int64 group = start < 0 ? 0 : start; group < end; ++group) {
            total = accumulate<Row, double>(total, groups[group * Bins]);
        }
        if (frames < run.average && frames % run.group_frames != 0) {
            static_cast<Real*>(run.carried_group[Row])[bin] = groups[end * Bins];
        }
        return total;
    }

    static GPUFFT_INLINE double smooth(const arguments& given, double old, double mean)
    {
        const bool finite = old * 0 == 0;
        if (given.alpha == 1 || (!finite && given.smooth_from_zero == 0)) {
            return mean;
        }
        return fused(given.alpha, mean, finite ? (1 - given.alpha) * old : 0);
    }

    /// An f32 result cannot tell the cheaper quotient from the exact one.
    static GPUFFT_INLINE double mean_of(const arguments& given, double total)
    {
        return sizeof(Real) == sizeof(float)
                   ? total * given.per_frame
                   : total / static_cast<double>(given.run.average);
    }

    static GPUFFT_INLINE Real reading(const arguments& given, double power)
    {
        const auto rounded = static_cast<Real>(power);
        return given.db != 0 ? decibels(rounded) : rounded;
    }
};

} // namespace gr::gpufft::kernels
