// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How many values become one, and how a stream of frames is cut up for that.

#include "formats.h"
#include "parameters.h"

namespace gr::gpufft::kernels {

GPUFFT_INLINE float infinity() { return coding::same_bits<float>(0x7f800000U); }

struct sum_of {
    template <class Real>
    static GPUFFT_INLINE Real none()
    {
        return 0;
    }

    template <class Real>
    static GPUFFT_INLINE Real add(Real total, Real value)
    {
        return total + value;
    }

    template <class Real>
    static GPUFFT_INLINE Real add_power(Real total, complex<Real> bin)
    {
        return fused(bin.re, bin.re, fused(bin.im, bin.im, total));
    }
};

/// For totals in f64, where no f32 power's square can overflow or vanish.
struct squares_of : sum_of {
    static GPUFFT_INLINE double add(double total, double value)
    {
        return fused(value, value, total);
    }

    template <class Real>
    static GPUFFT_INLINE double add_power(double total, complex<Real> bin)
    {
        return add(total, power(bin));
    }
};

/// A NaN on either side wins.
template <bool Largest>
struct extreme_of {
    template <class Real>
    static GPUFFT_INLINE Real none()
    {
        return static_cast<Real>(Largest ? -infinity() : infinity());
    }

    template <class Real>
    static GPUFFT_INLINE Real add(Real total, Real value)
    {
        const bool better = Largest ? value > total : value < total;
        return better || value != value ? value : total; // NOLINT(misc-redundant-*)
    }

    template <class Real>
    static GPUFFT_INLINE Real add_power(Real total, complex<Real> bin)
    {
        return add(total, power(bin));
    }
};

using max_of = extreme_of<true>;
using min_of = extreme_of<false>;

/// A run of frames within a stream of averages. Each average is cut into groups, counted
/// from its start; frames and groups here are counted from the first average's start.
struct averaging_run {
    int64 first_frame;
    int64 end_frame;
    int64 average;
    int64 groups_per_average;
    int64 first_group;
    int64 finished; ///< Averages. One more may be begun.
    alignas(8) int group_frames;
};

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

} // namespace gr::gpufft::kernels
