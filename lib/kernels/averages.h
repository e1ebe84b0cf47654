// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Adds up the rows that groups of frames have left, in f64 and in order, and hands each
// finished average to a store stage.

#include "accumulate.h"
#include "stores.h"

namespace gr::gpufft::kernels {

/// A thread's bins, of those that a Team shares: several, since finding an average's
/// groups costs more than adding them. It loads AtOnce rows before it uses the first.
template <int Bins, int Team, int AtOnce, bool Adjacent>
struct bin_share {
    static constexpr int bins = Bins;
    static constexpr int team = Team;
    static constexpr int each = (Bins + Team - 1) / Team;

    /// body(slot, bin)
    template <class Body>
    GPUFFT_INLINE void for_each(const Body& body) const
    {
        GPUFFT_UNROLL
        for (int slot = 0; slot < each; ++slot) {
            const position bin =
                Adjacent ? position::under((Team - 1) * each + 1, member * each) + slot
                         : position::under(team, member) + slot * team;
            if (bin.below(Bins)) {
                body(slot, bin);
            }
        }
    }

    struct numbers {
        double at[each];
    };

    /// Adds rows of real Samples, in order.
    template <class Rule, class Sample>
    GPUFFT_INLINE void
    add_rows(numbers& totals, const Sample* rows, int64 first, int64 end) const
    {
        GPUFFT_ROLLED_LOOP
        for (int64 row = first; row < end; row += AtOnce) {
            const auto for_each_entry = [&](const auto& body) {
                GPUFFT_UNROLL
                for (int step = 0; step < AtOnce; ++step) {
                    if (row + step < end) {
                        for_each([&](int slot, position bin) { body(step, slot, bin); });
                    }
                }
            };
            Sample loaded[AtOnce][each] = {};
            for_each_entry([&](int step, int slot, position bin) {
                loaded[step][slot] = *bin.in(rows + (row + step) * Bins);
            });
            for_each_entry([&](int step, int slot, position) {
                totals.at[slot] =
                    Rule::add(totals.at[slot], decode<double>(loaded[step][slot]).re);
            });
        }
    }

    int member;
};

/// One average's total, by Rule, of rows of real Samples.
template <class Sample, class Rule>
struct row_total {
    /// A launch reads one carried average and writes another, as its threads have no
    /// order.
    struct parameters {
        const Sample* groups;
        Sample* carried_group;
        const double* carried_in;
        double* carried_out;
    };

    /// Adds the groups that the run finishes, and carries what it leaves unfinished.
    template <class Share>
    static GPUFFT_INLINE typename Share::numbers
    of(const parameters& given, const averaging_run& run, int64 index, Share mine)
    {
        const int64 frames = run.end_frame - index * run.average;
        const int64 start = index * run.groups_per_average - run.first_group;
        const int64 end = start + (frames >= run.average ? run.groups_per_average
                                                         : frames / run.group_frames);
        typename Share::numbers totals;
        mine.for_each([&](int slot, position bin) {
            totals.at[slot] =
                start < 0 ? *bin.in(given.carried_in) : Rule::template none<double>();
        });
        mine.template add_rows<Rule>(totals, given.groups, start < 0 ? 0 : start, end);
        if (frames < run.average) {
            mine.for_each([&](int slot, position bin) {
                *bin.in(given.carried_out) = totals.at[slot];
                if (frames % run.group_frames != 0) {
                    *bin.in(given.carried_group) =
                        *bin.in(given.groups + end * Share::bins);
                }
            });
        }
        return totals;
    }
};

/// The averages that one thread takes: every 'lanes'th.
template <class Share>
struct average_walk {
    /// body(index)
    template <class Body>
    GPUFFT_INLINE void for_each(const Body& body) const
    {
        GPUFFT_ROLLED_LOOP
        for (int64 index = lane; index * run.average < run.end_frame; index += lanes) {
            body(index);
        }
    }

    /// Stores value(slot, bin) for each bin, if the run finishes that average.
    template <class Sink, class Value>
    GPUFFT_INLINE void
    finish(const typename Sink::parameters& given, int64 index, const Value& value) const
    {
        if (index < run.finished) {
            const Sink sink(given,
                            place{ static_cast<unsigned>(index), 0, 0, 0, 0, 0, true });
            mine.for_each([&](int slot, position bin) {
                sink(bin, { static_cast<typename Sink::real>(value(slot, bin)), 0 });
            });
        }
    }

    const averaging_run& run;
    Share mine;
    int lane;
    int lanes;
};

/// An output that is each total as it stands.
template <class Total, class Sink>
struct total_trace {
    struct parameters {
        typename Total::parameters total;
        typename Sink::parameters sink;
    };

    template <class Walk>
    static GPUFFT_INLINE void run(const parameters& given, const Walk& walk)
    {
        walk.for_each([&](int64 index) {
            const auto totals = Total::of(given.total, walk.run, index, walk.mine);
            walk.template finish<Sink>(
                given.sink, index, [&](int slot, position) { return totals.at[slot]; });
        });
    }
};

/// An output that is each sum over its frames, smoothed. Unless alpha is 1, that takes a
/// single lane.
template <class Total, class Sink, bool FromZero>
struct mean_trace {
    struct parameters {
        typename Total::parameters total;
        typename Sink::parameters sink;
        const double* smoothed_in; ///< Where it is not finite, smoothing starts afresh.
        double* smoothed_out;
        alignas(8) int is_first; ///< There is no 'smoothed_in' yet.
        double alpha;
        double per_frame; ///< 1 / average.
    };

    template <class Walk>
    static GPUFFT_INLINE void run(const parameters& given, const Walk& walk)
    {
        typename decltype(walk.mine)::numbers smoothed;
        walk.mine.for_each([&](int slot, position bin) {
            smoothed.at[slot] =
                given.is_first != 0 ? infinity() : *bin.in(given.smoothed_in);
        });
        walk.for_each([&](int64 index) {
            const auto sums = Total::of(given.total, walk.run, index, walk.mine);
            walk.template finish<Sink>(given.sink, index, [&](int slot, position bin) {
                double& level = smoothed.at[slot];
                level = smooth(given, level, mean_of(given, walk.run, sums.at[slot]));
                if (index == walk.run.finished - 1) {
                    *bin.in(given.smoothed_out) = level;
                }
                return level;
            });
        });
    }

private:
    static GPUFFT_INLINE double smooth(const parameters& given, double old, double mean)
    {
        const bool finite = old * 0 == 0;
        if (given.alpha == 1 || (!finite && !FromZero)) {
            return mean;
        }
        return fused(given.alpha, mean, finite ? (1 - given.alpha) * old : 0);
    }

    /// An f32 result cannot tell the cheaper quotient from the exact one.
    static GPUFFT_INLINE double
    mean_of(const parameters& given, const averaging_run& run, double sum)
    {
        return sizeof(typename Sink::real) == sizeof(float)
                   ? sum * given.per_frame
                   : sum / static_cast<double>(run.average);
    }
};

/// An output that is each bin's spectral kurtosis, from its sums of power and its square.
template <class Sums, class Squares, class Sink>
struct kurtosis_trace {
    struct parameters {
        typename Sums::parameters sums;
        typename Squares::parameters squares;
        typename Sink::parameters sink;
    };

    template <class Walk>
    static GPUFFT_INLINE void run(const parameters& given, const Walk& walk)
    {
        const auto frames = static_cast<double>(walk.run.average);
        walk.for_each([&](int64 index) {
            const auto sums = Sums::of(given.sums, walk.run, index, walk.mine);
            const auto squares = Squares::of(given.squares, walk.run, index, walk.mine);
            walk.template finish<Sink>(given.sink, index, [&](int slot, position) {
                const double spread = squares.at[slot] / sums.at[slot] / sums.at[slot];
                return (frames + 1) / (frames - 1) * fused(frames, spread, -1.0);
            });
        });
    }
};

/// Each of Traces is one output.
template <class Share, int Threads, class... Traces>
struct average_kernel {
    struct arguments {
        typename stage_list<Traces...>::parameters traces;
        averaging_run run;
        alignas(8) int lanes; ///< Threads for each bin.
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned thread = block_index() * Threads + thread_index();
        const average_walk<Share> walk{ given.run,
                                        { static_cast<int>(thread % Share::team) },
                                        static_cast<int>(thread / Share::team),
                                        given.lanes };
        if (walk.lane < walk.lanes) {
            stage_list<Traces...>{}.for_each(
                given.traces,
                [&](auto trace, const auto& its) { decltype(trace)::run(its, walk); });
        }
    }
};

} // namespace gr::gpufft::kernels
