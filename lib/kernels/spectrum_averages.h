// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A spectrum's second kernel adds the groups' rows in f64, in order, and finishes each
// average: scale, smoothing, dB and shift.

#include "accumulate.h"
#include "detect.h"

namespace gr::gpufft::kernels {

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
