// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A spectrum's second kernel adds the groups' rows in f64, in order, and finishes each
// average: scale, smoothing, dB and shift.

#include "accumulate.h"
#include "detect.h"
#include "position.h"

namespace gr::gpufft::kernels {

/// A thread has a few bins of one average, or of them all in turn when they are smoothed.
template <class Real, class Sample, int Bins, int Detectors, int Threads>
struct average_kernel {
    using arguments = average_arguments;

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned thread = block_index() * Threads + thread_index();
        const auto lane = static_cast<int>(thread / team);
        const auto member = static_cast<int>(thread % team);
        if (lane < given.lanes) {
            for_each_detector<Detectors>([&](auto row) {
                run_detector<decltype(row)::value>(given, lane, member);
            });
        }
    }

private:
    static constexpr int team = (Bins + bins_per_thread - 1) / bins_per_thread;
    using per_bin = double[bins_per_thread];

    /// body(slot, bin)
    template <class Body>
    static GPUFFT_INLINE void for_each_bin(int member, const Body& body)
    {
        GPUFFT_UNROLL
        for (int slot = 0; slot < bins_per_thread; ++slot) {
            const position bin = position::under(team, member) + slot * team;
            if (bin.below(Bins)) {
                body(slot, bin);
            }
        }
    }

    template <int Row>
    static GPUFFT_INLINE void run_detector(const arguments& given, int lane, int member)
    {
        per_bin smoothed;
        for_each_bin(member, [&](int slot, position bin) {
            smoothed[slot] = Row == mean_row && given.smoothed_in != nullptr
                                 ? *bin.in(given.smoothed_in)
                                 : infinity();
        });
        GPUFFT_ROLLED_LOOP
        for (int64 index = lane; index < given.averages; index += given.lanes) {
            per_bin totals;
            add_groups<Row>(totals, given, index, member);
            if (index == given.finished) {
                for_each_bin(member, [&](int slot, position bin) {
                    *bin.in(given.carried_out[Row]) = totals[slot];
                });
                break;
            }
            for_each_bin(member, [&](int slot, position bin) {
                finish<Row>(given, index, bin.index(), totals[slot], smoothed[slot]);
            });
        }
    }

    /// Adds the groups of one average that the run finishes, and carries the one it cuts.
    template <int Row>
    static GPUFFT_INLINE void
    add_groups(per_bin& totals, const arguments& given, int64 index, int member)
    {
        const averaging_run& run = given.run;
        const int64 frames = run.end_frame - index * run.average;
        const int64 start = index * run.groups_per_average - run.first_group;
        const int64 end = start + (frames >= run.average ? run.groups_per_average
                                                         : frames / run.group_frames);
        const auto* groups = static_cast<const Real*>(run.groups[Row]);
        for_each_bin(member, [&](int slot, position bin) {
            totals[slot] =
                start < 0 ? *bin.in(given.carried_in[Row]) : empty_average<Row, double>();
        });
        for (int64 group = start < 0 ? 0 : start; group < end; ++group) {
            for_each_bin(member, [&](int slot, position bin) {
                totals[slot] =
                    accumulate<Row, double>(totals[slot], *bin.in(groups + group * Bins));
            });
        }
        if (frames < run.average && frames % run.group_frames != 0) {
            for_each_bin(member, [&](int, position bin) {
                *bin.in(static_cast<Real*>(run.carried_group[Row])) =
                    *bin.in(groups + end * Bins);
            });
        }
    }

    template <int Row>
    static GPUFFT_INLINE void
    finish(const arguments& given, int64 index, int bin, double total, double& smoothed)
    {
        total *= bin > 0 && bin < given.doubled_below ? 2 : 1;
        if constexpr (Row == mean_row) {
            total = smoothed = smooth(given, smoothed, mean_of(given, total));
            if (index == given.finished - 1) {
                given.smoothed_out[bin] = total;
            }
        }
        const int moved = bin + given.shift;
        auto* spectrum = static_cast<Sample*>(given.outputs[Row]) + index * Bins;
        spectrum[moved < Bins ? moved : moved - Bins] =
            encode<Sample>(complex<Real>{ reading(given, total), 0 });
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
