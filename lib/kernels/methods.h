// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// What is done to a line between its load and its store. A method's compute() gives a
// thread's share of the result, which its store() hands to the sink.

#include "loads.h"

namespace gr::gpufft::kernels {

/// A thread's part in one line. Its seat, and so its line, may change on the way.
template <class Lines>
struct task {
    const transform_arguments& arguments;
    seat from;
    seat to;
    place source;
    place target;

    static GPUFFT_INLINE position first(int index)
    {
        return position::under(Lines::firsts_below, index);
    }

    template <class Share, class Source>
    GPUFFT_INLINE Share load() const
    {
        const Source stage(arguments, source);
        Share line;
        line.for_each(from.member, [&](int slot, position n) {
            line.values[slot] = stage(n * Lines::stride_in + first(source.first_in));
        });
        return line;
    }

    /// Sinks in shared memory number a line's elements from 0.
    template <class Sink, bool Staged, class Share>
    GPUFFT_INLINE void store(const Share& line) const
    {
        const Sink stage(arguments, target);
        line.for_each(to.member, [&](int slot, position k) {
            stage(Staged ? k : k * Lines::stride_out + first(target.first_out),
                  line.values[slot]);
        });
    }
};

/// Element k of column c of a long transform is turned by w^(k c) between its passes.
/// Its factors are read from rows of Columns entries, so the reads coalesce. As in a
/// butterfly, most of the coarse rows are left unread, and made from two others.
template <int Columns, class Share>
GPUFFT_INLINE void
apply_step_twiddles(Share& line, const transform_arguments& given, int member, int column)
{
    using entry = const decltype(line.values[0] + line.values[0]);
    auto* fine = static_cast<entry*>(given.tables[fine_step_twiddles]) + column;
    auto* coarse = static_cast<entry*>(given.tables[coarse_step_twiddles]) + column;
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

/// For methods whose result is all in the share.
struct plain_store {
    template <class Sink, bool Staged, class Task, class Share>
    static GPUFFT_INLINE void store(const Task& task, const Share& line)
    {
        task.template store<Sink, Staged>(line);
    }
};

enum class step_twiddles { none, before, after };

template <class Core, step_twiddles When = step_twiddles::none, int Columns = 1>
struct mixed_radix : plain_store {
    using result = typename Core::result;

    template <class Source, bool SharedBusy, class Task>
    static GPUFFT_INLINE result compute(const Task& task)
    {
        auto line = task.template load<typename Core::input, Source>();
        if constexpr (When == step_twiddles::before) {
            apply_step_twiddles<Columns>(
                line, task.arguments, task.from.member, task.source.column);
        }
        result bins = Core::template transform<SharedBusy>(
            line, task.from, task.to, task.arguments.tables[forward_twiddles]);
        if constexpr (When == step_twiddles::after) {
            apply_step_twiddles<Columns>(
                bins, task.arguments, task.to.member, task.target.column);
        }
        return bins;
    }
};

/// Multiplies by a filter's spectrum, and conjugates for the transform back.
template <class Task, class Share>
GPUFFT_INLINE void apply_filter(Share& bins, const Task& task)
{
    using entry = const decltype(bins.values[0] + bins.values[0]);
    auto* filter = static_cast<entry*>(task.arguments.tables[filter_spectrum]) +
                   task.target.first_out;
    bins.for_each(task.to.member, [&](int slot, position k) {
        bins.values[slot] = conjugate(bins.values[slot] * look_up(k.in(filter)));
    });
}

template <class Backward, class Task>
GPUFFT_INLINE auto transform_back(const typename Backward::input& bins, const Task& task)
{
    return Backward::template transform<true>(
        bins, task.to, task.to, task.arguments.tables[backward_twiddles]);
}

/// The conjugate of the circular convolution with a fixed filter. Backward has Forward's
/// radices in reverse, so the spectrum never leaves the registers.
template <class Forward, class Backward>
struct filtering : plain_store {
    using result = typename Backward::result;

    template <class Source, bool SharedBusy, class Task>
    static GPUFFT_INLINE result compute(const Task& task)
    {
        auto bins = mixed_radix<Forward>::template compute<Source, SharedBusy>(task);
        apply_filter(bins, task);
        return transform_back<Backward>(bins, task);
    }
};

/// The same with a second operand for the filter, unscaled.
template <class Forward, class Backward, class Operand>
struct convolving : plain_store {
    using result = typename Backward::result;

    template <class Source, bool SharedBusy, class Task>
    static GPUFFT_INLINE result compute(const Task& task)
    {
        auto bins = mixed_radix<Forward>::template compute<Source, SharedBusy>(task);
        const auto filter = mixed_radix<Forward>::template compute<Operand, true>(task);
        bins.for_each(task.to.member, [&](int slot, position) {
            bins.values[slot] = conjugate(bins.values[slot] * filter.values[slot]);
        });
        return transform_back<Backward>(bins, task);
    }
};

/// Rader's convolution leaves out sample 0 and bin 0, which Samples and Bins reach.
/// The thread with the spectrum's DC term has the other samples' sum, and sample 0 added
/// to that term reaches every bin.
template <class Forward, class Backward, class Samples, class Bins>
struct rader {
    using value = complex<typename Forward::real>;

    struct result {
        typename Backward::result others;
        value first_bin;
    };

    template <class Source, bool SharedBusy, class Task>
    static GPUFFT_INLINE result compute(const Task& task)
    {
        const bool first = holds_dc(task);
        const value sample =
            first ? Samples(task.arguments, task.source)(position{}) : value{};
        auto bins = mixed_radix<Forward>::template compute<Source, SharedBusy>(task);
        const value sum = bins.values[0] + sample;
        apply_filter(bins, task);
        bins.values[0] = bins.values[0] + conjugate(sample);
        return { transform_back<Backward>(bins, task), sum };
    }

    template <class Sink, bool Staged, class Task>
    static GPUFFT_INLINE void store(const Task& task, const result& bins)
    {
        task.template store<Sink, Staged>(bins.others);
        if (holds_dc(task)) {
            Bins(task.arguments, task.target)(position{}, bins.first_bin);
        }
    }

private:
    template <class Task>
    static GPUFFT_INLINE bool holds_dc(const Task& task)
    {
        return task.to.member == 0 && task.target.first_out == 0;
    }
};

/// The definition of the DFT, as a compensated sum in f64.
template <class Tile, int Length>
struct direct : plain_store {
    using real = typename Tile::real;
    using result = line_share<real, Length, Tile::team, 1>;

    template <class Source, bool SharedBusy, class Task>
    static GPUFFT_INLINE result compute(const Task& task)
    {
        const Source source(task.arguments, task.source);
        const auto* roots =
            static_cast<const complex<double>*>(task.arguments.tables[forward_twiddles]);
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
