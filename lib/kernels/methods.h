// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What is done to a line between its load and its store. A method's compute() gives a
// thread's share of the result, which its store() hands to the sink.

#include "loads.h"
#include "primes.h"

namespace gr::gpufft::kernels {

/// Whether a first pass gains by issue_loads(). Measured: at a power of two the compiler
/// needs no telling, which can cost 4%.
constexpr bool loads_all_at_once(int butterflies, int radix)
{
    const int length = butterflies * radix;
    return (length & (length - 1)) != 0 && !loads_in_parts(radix);
}

/// A thread's part in one line. Its seat, and so its line, may change on the way.
template <class Lines>
struct task {
    seat from;
    seat to;
    place source;
    place target;

    static GPUFFT_INLINE position first(int index)
    {
        return position::under(Lines::firsts_below, index);
    }

    template <bool SharedBusy, class Share, class Source>
    GPUFFT_INLINE Share load(const Source& stage) const
    {
        constexpr bool all_at_once =
            !SharedBusy && loads_all_at_once(Share::butterflies, Share::radix);
        Share line;
        line.for_each(from.member, [&](int slot, position n) {
            line.values[slot] = stage(n * Lines::stride_in + first(source.first_in));
            if (all_at_once && slot == Share::slots - 1) {
                issue_loads();
            }
        });
        return line;
    }

    /// Sinks in shared memory number a line's elements from 0.
    template <bool Staged, class Sink, class Share>
    GPUFFT_INLINE void store(const Sink& stage, const Share& line) const
    {
        line.for_each(to.member, [&](int slot, position k) {
            stage(Staged ? k : Lines::spread(k) + first(target.first_out),
                  line.values[slot]);
        });
    }
};

/// For methods whose result is all in the share.
struct plain_store {
    template <bool Staged, class Parameters, class Sink, class Task, class Share>
    static GPUFFT_INLINE void store(const Parameters& /*unused*/,
                                    const Sink& sink,
                                    const Task& task,
                                    const Share& line)
    {
        task.template store<Staged>(sink, line);
    }
};

template <class Core>
struct mixed_radix : plain_store {
    using parameters = typename Core::parameters;
    using result = typename Core::result;

    template <bool SharedBusy, class Source, class Task>
    static GPUFFT_INLINE result compute(const parameters& given,
                                        const Source& source,
                                        const Task& task)
    {
        return Core::template transform<SharedBusy>(
            given,
            task.template load<SharedBusy, typename Core::input>(source),
            task.from,
            task.to);
    }
};

enum class step_twiddles { before, after };

/// A column of a long transform. Between the passes, its element k is turned by w^(k c),
/// where c is its number among the Columns. In a shape, Run neighbours share a number.
template <class Core, step_twiddles When, int Columns, int Run>
struct mixed_radix_column : plain_store {
    using result = typename Core::result;

    /// Both tables have rows of Columns entries, so that reads coalesce.
    struct parameters {
        typename Core::parameters core;
        const complex<typename Core::real>* fine;
        const complex<typename Core::real>* coarse;
    };

    template <bool SharedBusy, class Source, class Task>
    static GPUFFT_INLINE result compute(const parameters& given,
                                        const Source& source,
                                        const Task& task)
    {
        auto line = task.template load<SharedBusy, typename Core::input>(source);
        if constexpr (When == step_twiddles::before) {
            turn(line, given, task.from.member, task.source.column);
        }
        result bins =
            Core::template transform<SharedBusy>(given.core, line, task.from, task.to);
        if constexpr (When == step_twiddles::after) {
            turn(bins, given, task.to.member, task.target.column);
        }
        return bins;
    }

private:
    /// As in a butterfly, most coarse rows are left unread, and made from two others.
    template <class Share>
    static GPUFFT_INLINE void
    turn(Share& line, const parameters& given, int member, int column)
    {
        const auto* fine = given.fine + quotient<Run>(column);
        const auto* coarse = given.coarse + quotient<Run>(column);
        const auto row = [&](int r) { return look_up(coarse + (r - 1) * Columns); };
        constexpr int step = twiddle_step(Share::radix);
        line.for_each_butterfly(member, [&](int slot, position index) {
            const auto first = look_up(index.in<Columns>(fine));
            GPUFFT_UNROLL
            for (int r = 0; r < Share::radix; ++r) {
                const auto rough = r < step ? first : first * row(r - r % step);
                auto& value = line.values[slot + r];
                value = value * (r % step == 0 ? rough : rough * row(r % step));
            }
        });
    }
};

/// The definition of the DFT, as a compensated sum in f64.
template <class Tile, int Length>
struct direct : plain_store {
    using real = typename Tile::real;
    using parameters = const complex<double>*; ///< The roots of unity.
    using result = line_share<real, Length, Tile::team, 1>;

    template <bool SharedBusy, class Source, class Task>
    static GPUFFT_INLINE result compute(parameters roots,
                                        const Source& source,
                                        const Task& task)
    {
        result bins;
        bins.for_each(task.to.member, [&](int slot, position k) {
            complex<double> sum{};
            complex<double> excess{};
            for (int n = 0; n < Length; ++n) {
                const auto sample = source(position::under(Length, n));
                const auto term =
                    complex<double>{ sample.re, sample.im } *
                        look_up(roots + remainder_of<Length>(n * k.index())) -
                    excess;
                const auto next = sum + term;
                excess = (next - sum) - term;
                sum = next;
            }
            bins.values[slot] = { static_cast<real>(sum.re), static_cast<real>(sum.im) };
        });
        return bins;
    }
};

} // namespace gr::gpufft::kernels
