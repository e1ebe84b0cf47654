// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Real transforms. An even one of 2 * Half samples is a complex transform of its pairs,
// whose bins k and Half - k are then untangled; the inverse tangles them first.

#include "stores.h"

namespace gr::gpufft::kernels {

/// Two real samples as one complex one, where they are not neighbours in memory.
template <class Source>
struct paired : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const
    {
        return typename paired::value{ this->next(2 * n).re, this->next(2 * n + 1).re };
    }
};

template <class Sink>
struct unpaired : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(int n, typename unpaired::value pair) const
    {
        this->next(2 * n, pair);
        this->next(2 * n + 1, times_minus_i(pair));
    }
};

/// The whole spectrum of Length real samples, from its first half.
template <class Source, int Length>
struct hermitian : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int k) const
    {
        const bool mirrored = 2 * k > Length;
        auto bin = this->next(mirrored ? Length - k : k);
        bin.im = k == 0 || 2 * k == Length ? 0 : mirrored ? -bin.im : bin.im;
        return bin;
    }
};

/// exp(-2 pi i k / (2 Half)). A long table is held as two of Fine and Half / Fine
/// entries, so that it does not add to the memory traffic.
template <int Fine, class Real>
GPUFFT_INLINE complex<Real> tangle_twiddle(const transform_arguments& arguments, int k)
{
    const auto entry = [&](table_role role, int index) {
        return look_up(static_cast<const complex<Real>*>(arguments.tables[role]), index);
    };
    if constexpr (Fine == 0) {
        return entry(tangle_twiddles, k);
    } else {
        return entry(tangle_twiddles, remainder_of<Fine>(k)) *
               entry(coarse_tangle_twiddles, quotient<Fine>(k));
    }
}

/// The conjugate of the pairs' spectrum, from bins 0 to Half of the real samples'.
template <class Source, int Half, int Fine>
struct tangled : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int k) const
    {
        auto low = conjugate(this->next(k));
        auto high = this->next(Half - k);
        if (k == 0) {
            low.im = high.im = 0;
        }
        const auto twiddle =
            tangle_twiddle<Fine, typename Source::real>(this->arguments, k);
        return low + high + times_minus_i((low - high) * twiddle);
    }
};

/// Stores bins k and Half - k of the real samples, from those of their pairs.
template <int Half, int Fine, class Sink, class Real>
GPUFFT_INLINE void store_untangled(const transform_arguments& arguments,
                                   const Sink& sink,
                                   int k,
                                   complex<Real> low,
                                   complex<Real> high)
{
    const complex<Real> even = (low + conjugate(high)) * Real(0.5);
    const complex<Real> odd =
        times_minus_i(low - conjugate(high)) * tangle_twiddle<Fine, Real>(arguments, k);
    sink(k, fused(odd, Real(0.5), even));
    if (2 * k != Half) {
        sink(Half - k, conjugate(fused(odd, Real(-0.5), even)));
    }
}

/// An epilogue for tiles of whole sequences.
template <class Sink, int Half>
struct untangle {
    template <class Pass>
    static GPUFFT_INLINE void run(const Pass& pass)
    {
        using tile = typename Pass::tile;
        tile::template sweep<tile::store, Half / 2 + 1>([&](int, int line, int k) {
            const place at = pass.locate(line);
            const auto* bins = tile::shared(line);
            if (at.exists) {
                store_untangled<Half, 0>(pass.arguments,
                                         Sink(pass.arguments, at),
                                         k,
                                         bins[k],
                                         bins[k == 0 ? 0 : Half - k]);
            }
        });
    }
};

/// An epilogue for lines_mirrored, whose lines are Length long.
template <class Sink, int Half, int Length, int Fine>
struct untangle_mirrored {
    template <class Pass>
    static GPUFFT_INLINE void run(const Pass& pass)
    {
        using tile = typename Pass::tile;
        constexpr int pairs = tile::lines / 2;
        constexpr int columns = Half / Length;
        constexpr int rows_at_once = 2 * tile::team;
        const place at = pass.locate(remainder_of<pairs>(thread_index()));
        const Sink sink(pass.arguments, at);
        const bool own_mirror = at.column == 0 || 2 * at.column == columns;
        unrolled<(Length + rows_at_once - 1) / rows_at_once>([&](auto step) {
            const int row = quotient<pairs>(thread_index()) + step.value * rows_at_once;
            const int k = at.column + row * columns;
            if (at.exists && row < Length && (!own_mirror || 2 * k <= Half)) {
                const int mirror = k == 0 ? 0 : Length - row - (at.column != 0 ? 1 : 0);
                store_untangled<Half, Fine>(pass.arguments,
                                            sink,
                                            k,
                                            tile::shared(at.line)[row],
                                            tile::shared(at.line + pairs)[mirror]);
            }
        });
    }
};

/// A kernel of its own, after a long convolution. One line is one pair of bins.
template <class Source, class Sink, int Inner, int Half, int Fine, int Threads>
struct untangle_kernel {
    using arguments = transform_arguments;

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const place at =
            lines_in_place<Inner, 1, 1, Half / 2 + 1>::template locate<Threads>(
                block_index(), thread_index(), given.lines);
        const Source source(given, at);
        const int k = at.column;
        if (at.exists) {
            store_untangled<Half, Fine>(
                given, Sink(given, at), k, source(k), source(k == 0 ? 0 : Half - k));
        }
    }
};

} // namespace gr::gpufft::kernels
