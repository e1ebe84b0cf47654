// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Methods that transform, multiply and transform back. Backward has Forward's radices in
// reverse, so the spectrum never leaves the registers.

#include "methods.h"

namespace gr::gpufft::kernels {

/// Multiplies by a filter's spectrum, and conjugates for the transform back.
template <class Share, class Entry, class Task>
GPUFFT_INLINE void apply_filter(Share& bins, const Entry* filter, const Task& task)
{
    const Entry* const row = filter + task.target.first_out;
    bins.for_each(task.to.member, [&](int slot, position k) {
        bins.values[slot] = conjugate(bins.values[slot] * look_up(k.in(row)));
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
        apply_filter(bins, given.filter, task);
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
        apply_filter(bins, given.filter, task);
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
