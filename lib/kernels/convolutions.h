// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Methods that transform, multiply and transform back. Backward has Forward's radices in
// reverse, so the spectrum never leaves the registers.

#include "methods.h"

namespace gr::gpufft::kernels {

/// Multiplies by a filter's spectrum, and conjugates for the transform back.
template <class Share, class Entry>
GPUFFT_INLINE void apply_filter(Share& bins, const Entry* filter, seat at)
{
    bins.for_each(at.member, [&](int slot, position k) {
        bins.values[slot] = conjugate(bins.values[slot] * look_up(k.in(filter)));
    });
}

/// The conjugate of the circular convolution with a fixed filter.
template <class Forward, class Backward>
struct filtering : plain_store {
    using result = typename Backward::result;

    struct parameters {
        typename Forward::parameters forward;
        typename Backward::parameters backward;
        const complex<typename Forward::real>* filter;
    };

    template <bool SharedBusy, class Source, class Task>
    static GPUFFT_INLINE result compute(const parameters& given,
                                        const Source& source,
                                        const Task& task)
    {
        auto bins = mixed_radix<Forward>::template compute<SharedBusy>(
            given.forward, source, task);
        apply_filter(bins, given.filter + task.target.first_out, task.to);
        return Backward::template transform<true>(given.backward, bins, task.to, task.to);
    }
};

/// The same with a second operand for the filter, unscaled.
template <class Forward, class Backward, class Operand>
struct convolving : plain_store {
    using result = typename Backward::result;

    struct parameters {
        typename Forward::parameters forward;
        typename Backward::parameters backward;
        typename Operand::parameters operand;
    };

    template <bool SharedBusy, class Source, class Task>
    static GPUFFT_INLINE result compute(const parameters& given,
                                        const Source& source,
                                        const Task& task)
    {
        using spectrum = mixed_radix<Forward>;
        auto bins = spectrum::template compute<SharedBusy>(given.forward, source, task);
        const auto filter = spectrum::template compute<true>(
            given.forward, Operand(given.operand, task.source), task);
        bins.for_each(task.to.member, [&](int slot, position) {
            bins.values[slot] = conjugate(bins.values[slot] * filter.values[slot]);
        });
        return Backward::template transform<true>(given.backward, bins, task.to, task.to);
    }
};

/// A share of a padded line, as far as the first Size elements go.
template <class Share, int Size>
struct share_below : Share {
    template <class Body>
    static GPUFFT_INLINE void for_each(int member, const Body& body)
    {
        Share::for_each(member, [&](int slot, position n) {
            if (n.below(Size)) {
                body(slot, n);
            }
        });
    }
};

/// Stands in for 'stockham' in a pass of a long transform, where the line's Size has a
/// large prime factor. Only that line is padded, and never in memory.
template <class Forward, class Backward, int Size>
struct bluestein_core {
    using real = typename Forward::real;
    using input = share_below<typename Forward::input, Size>;
    using result = share_below<typename Backward::result, Size>;

    struct parameters {
        typename Forward::parameters forward;
        typename Backward::parameters backward;
        const complex<real>* chirp;
        const complex<real>* filter;
    };

    template <bool SharedBusy>
    static GPUFFT_INLINE result
    transform(const parameters& given, const input& samples, seat from, seat to)
    {
        typename Forward::input padded{};
        input::for_each(from.member, [&](int slot, position n) {
            padded.values[slot] = samples.values[slot] * look_up(n.in(given.chirp));
        });
        auto spectrum =
            Forward::template transform<SharedBusy>(given.forward, padded, from, to);
        apply_filter(spectrum, given.filter, to);
        result bins{ Backward::template transform<true>(
            given.backward, spectrum, to, to) };
        result::for_each(to.member, [&](int slot, position k) {
            bins.values[slot] = conjugate(bins.values[slot]) * look_up(k.in(given.chirp));
        });
        return bins;
    }
};

/// Rader's convolution leaves out sample 0 and bin 0, which Samples and Bins reach.
/// The thread with the spectrum's DC term has the other samples' sum, and sample 0 added
/// to that term reaches every bin.
template <class Forward, class Backward, class Samples, class Bins>
struct rader {
    using value = complex<typename Forward::real>;

    struct parameters {
        typename Forward::parameters forward;
        typename Backward::parameters backward;
        typename Samples::parameters samples;
        typename Bins::parameters bins;
        const value* filter;
    };

    struct result {
        typename Backward::result others;
        value first_bin;
    };

    template <bool SharedBusy, class Source, class Task>
    static GPUFFT_INLINE result compute(const parameters& given,
                                        const Source& source,
                                        const Task& task)
    {
        const bool first = holds_dc(task);
        const value sample =
            first ? Samples(given.samples, task.source)(position{}) : value{};
        auto bins = mixed_radix<Forward>::template compute<SharedBusy>(
            given.forward, source, task);
        const value sum = bins.values[0] + sample;
        apply_filter(bins, given.filter + task.target.first_out, task.to);
        bins.values[0] = bins.values[0] + conjugate(sample);
        return { Backward::template transform<true>(
                     given.backward, bins, task.to, task.to),
                 sum };
    }

    template <bool Staged, class Sink, class Task>
    static GPUFFT_INLINE void
    store(const parameters& given, const Sink& sink, const Task& task, const result& bins)
    {
        task.template store<Staged>(sink, bins.others);
        if (holds_dc(task)) {
            Bins(given.bins, task.target)(position{}, bins.first_bin);
        }
    }

private:
    template <class Task>
    static GPUFFT_INLINE bool holds_dc(const Task& task)
    {
        return task.to.member == 0 && task.target.first_out == 0;
    }
};

} // namespace gr::gpufft::kernels
