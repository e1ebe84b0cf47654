// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Real transforms. An even one of 2 * Half samples is a complex transform of its pairs,
// whose bins k and Half - k are then untangled; the inverse tangles them first.

#include "staging.h"
#include "stores.h"

namespace gr::gpufft::kernels {

/// Whether a thread moves bins k and Half - k together. Half of a short row would be too
/// short a run for memory.
constexpr bool moves_in_pairs(int half, along direction)
{
    return half > 32 || direction == along::columns;
}

/// Two real samples as one complex one, where they are not neighbours in memory.
template <class Source>
struct paired : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return typename paired::value{ this->next(n * 2).re, this->next(n * 2 + 1).re };
    }
};

template <class Sink>
struct unpaired : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position n, typename unpaired::value pair) const
    {
        this->next(n * 2, pair);
        this->next(n * 2 + 1, times_minus_i(pair));
    }
};

/// Shared memory hides that an odd transform's samples are real. Told again, the compiler
/// drops half of the butterfly that is next to them.
template <class Source>
struct load_real : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return typename load_real::value{ this->next(n).re, 0 };
    }
};

template <class Sink>
struct store_real : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position n, typename store_real::value sample) const
    {
        this->next(n, { sample.re, 0 });
    }
};

/// The whole spectrum of Length real samples, from its first half.
template <class Source, int Length>
struct hermitian : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position k) const
    {
        constexpr int given = Length / 2 + 1;
        const bool is_given = k.below(given);
        position from = is_given ? k : Length - k;
        if (k.least < given && k.most >= given) {
            // One load serves both halves: on two branches, each would be waited for.
            from = position::under(given, from.index());
        }
        auto bin = this->next(from);
        bin.im = is_given ? bin.im : -bin.im;
        if (k.is(0) || (Length % 2 == 0 && k.is(Length / 2))) {
            bin.im = 0;
        }
        return bin;
    }
};

/// exp(-2 pi i k / (2 Half)). Unless Fine is 0, a long table is held as two of Fine and
/// Half / Fine entries, so that it does not add to the memory traffic.
template <class Real, int Fine>
struct tangle_twiddles {
    GPUFFT_INLINE complex<Real> operator()(position k) const
    {
        if constexpr (Fine == 0) {
            return fine(k);
        } else {
            const int rest = k.base + k.offset % Fine;
            return fine(position::under(Fine, remainder_of<Fine>(rest))) *
                   coarse(position::anywhere(quotient<Fine>(rest)) + k.offset / Fine);
        }
    }

    table<complex<Real>> fine;
    table<complex<Real>> coarse;
};

/// The conjugate of the pairs' spectrum, from bins 0 to Half of the real samples'.
template <class Source, int Half, int Fine>
struct tangled : wrapper<Source, tangle_twiddles<typename Source::real, Fine>> {
    using wrapper<Source, tangle_twiddles<typename Source::real, Fine>>::wrapper;

    using value = complex<typename Source::real>;

    struct mirror_pair {
        value low;
        value high;
    };

    GPUFFT_INLINE value operator()(position k) const { return tangle(k, bins(k)).low; }

    GPUFFT_INLINE mirror_pair bins(position k) const
    {
        return { this->next(k), this->next(Half - k) };
    }

    /// Elements k and Half - k.
    GPUFFT_INLINE mirror_pair tangle(position k, mirror_pair given) const
    {
        if (k.is(0)) {
            given.low.im = given.high.im = 0;
        }
        const value low = conjugate(given.low);
        const value odd = times_minus_i((low - given.high) * this->own(k));
        return { low + given.high + odd, conjugate(low + given.high - odd) };
    }
};

/// A prologue that loads each bin once, where 'tangled' alone would load it twice.
template <class Tangled, int Half>
struct tangle_in {
    using parameters = typename Tangled::parameters;

    template <class Pass>
    static GPUFFT_INLINE void run(const parameters& given, const Pass& pass)
    {
        using tile = typename Pass::tile;
        using sweep = typename tile::template sweep<tile::load, Half / 2 + 1>;
        using pair = typename Tangled::mirror_pair;
        pair held[sweep::steps];
        if constexpr (moves_in_pairs(Half, tile::load)) {
            pass.template load<sweep>([&](int step, const place& at, position k) {
                held[step] = Tangled(given, at).bins(k);
            });
            issue_loads();
        } else {
            using bins = decltype(Tangled::next);
            stage_in<bins, Half + 1, from_shared<tile, 1, 0>>::run(given.next, pass);
            barrier();
            sweep::run([&](int step, int line, int later, position k) {
                held[step] = { *tile::shared(line, later, k),
                               *tile::shared(line, later, Half - k) };
            });
        }
        sweep::run([&](int step, int line, int later, position k) {
            const pair both = Tangled(given, pass.locate(line)).tangle(k, held[step]);
            *tile::shared(line, later, k) = both.low;
            if (!k.is(0) && (Half % 2 != 0 || !k.is(Half / 2))) {
                *tile::shared(line, later, Half - k) = both.high;
            }
        });
    }
};

/// Stores bin k of the real samples, and Half - k with it, from those of their pairs.
template <class Sink, int Half, int Fine>
struct untangler : wrapper<Sink, tangle_twiddles<typename Sink::real, Fine>> {
    using real = typename Sink::real;
    using wrapper<Sink, tangle_twiddles<real, Fine>>::wrapper;

    template <bool Both = true>
    GPUFFT_INLINE void store(position k, complex<real> low, complex<real> high) const
    {
        const complex<real> even = (low + conjugate(high)) * real(0.5);
        const complex<real> odd = times_minus_i(low - conjugate(high)) * this->own(k);
        this->next(k, fused(odd, real(0.5), even));
        if (Both && (Half % 2 != 0 || !k.is(Half / 2))) {
            this->next(Half - k, conjugate(fused(odd, real(-0.5), even)));
        }
    }
};

/// An epilogue for tiles of whole sequences.
template <class Sink, int Half>
struct untangle {
    using parameters = typename untangler<Sink, Half, 0>::parameters;

    template <class Pass>
    static GPUFFT_INLINE void run(const parameters& given, const Pass& pass)
    {
        using tile = typename Pass::tile;
        constexpr bool in_pairs = moves_in_pairs(Half, tile::store);
        using sweep =
            typename tile::template sweep<tile::store, (in_pairs ? Half / 2 : Half) + 1>;
        pass.template store<sweep>([&](const place& at, position k) {
            const auto* bins = tile::shared(at.line) + at.later * tile::pitch;
            // Bin Half of the pairs is their bin 0.
            const auto low = *(!in_pairs && k.is(Half) ? bins : k.in(bins));
            const auto high = *(k.is(0) ? bins : (Half - k).in(bins));
            untangler<Sink, Half, 0>(given, at).template store<in_pairs>(k, low, high);
        });
    }
};

/// An epilogue for lines_mirrored, whose lines are Length long.
template <class Sink, int Half, int Length, int Fine>
struct untangle_mirrored {
    using parameters = typename untangler<Sink, Half, Fine>::parameters;

    template <class Pass>
    static GPUFFT_INLINE void run(const parameters& given, const Pass& pass)
    {
        using tile = typename Pass::tile;
        constexpr int pairs = tile::lines / 2;
        constexpr int columns = Half / Length;
        constexpr int rows_at_once = 2 * tile::team;
        const place at = pass.locate(remainder_of<pairs>(thread_index()));
        const untangler<Sink, Half, Fine> sink(given, at);
        const auto* own = tile::shared(at.line);
        const auto* image = tile::shared(at.line + pairs);
        const int member = quotient<pairs>(thread_index());
        const auto store = [&](position row, int column, auto low, auto high) {
            sink.store(row * columns + position::under(columns, column), low, high);
        };
        // Row r of a column mirrors row Length - 1 - r, but Length - r in column 0. That
        // column is done halfway down, and leaves its threads to the middle one.
        const bool is_first = at.column == 0;
        const position halfway = position{} + Length / 2;
        GPUFFT_UNROLL
        for (int first_row = 0; first_row < Length; first_row += rows_at_once) {
            const position row = position::under(rows_at_once, member) + first_row;
            const bool in_first = is_first && row.below(Length / 2);
            const bool in_middle = is_first && !row.below(Length / 2);
            if (row.below(Length)) {
                const auto low = *row.in(in_middle ? image : own);
                // With ?: between the two, ROCm 6 keeps 'low' in scratch memory.
                auto high = low;
                if (!in_first || !row.is(0)) {
                    high = *(Length - 1 - row).in(in_first ? own + 1 : image);
                }
                if (at.exists && (columns % 2 == 0 || !in_middle)) {
                    store(row, in_middle ? columns / 2 : at.column, low, high);
                }
            }
        }
        if (at.exists && is_first && member == 0) {
            store(halfway, 0, *halfway.in(own), *(Length - halfway).in(own));
        }
    }
};

/// A kernel of its own, after a long convolution. One line is one pair of bins.
template <class Source, class Sink, int Inner, int Half, int Fine, int Threads>
struct untangle_kernel {
    using sink = untangler<Sink, Half, Fine>;

    struct arguments {
        typename Source::parameters source;
        typename sink::parameters bins;
        alignas(8) unsigned lines;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const place at =
            lines_in_place<Inner, 1, 1, Half / 2 + 1>::template locate<Threads>(
                block_index() * Threads, thread_index(), given.lines);
        const Source source(given.source, at);
        const position k = position::anywhere(at.column);
        if (at.exists) {
            sink(given.bins, at).store(k, source(k), source(k.is(0) ? k : Half - k));
        }
    }
};

} // namespace gr::gpufft::kernels
