// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Load stages. Each is made from the arguments and a place, and gives element n of that
// place's sequence. A stage wraps another, so the planner fuses them by nesting names.

#include "formats.h"
#include "tile.h"

namespace gr::gpufft::kernels {

/// The base of a stage that wraps another.
template <class Stage>
struct wrapper {
    using real = typename Stage::real;
    using value = complex<real>;

    GPUFFT_INLINE wrapper(const transform_arguments& given, const place& at)
        : next(given, at), arguments(given)
    {}

    template <class Entry = value>
    GPUFFT_INLINE Entry table(table_role role, position n) const
    {
        return look_up(n.in(static_cast<const Entry*>(arguments.tables[role])));
    }

    Stage next;
    const transform_arguments& arguments;
};

/// The elements, Inner apart, of one of the sequences that lie Stride apart in memory.
template <class Element, int64 Stride, int Inner>
struct strided {
    GPUFFT_INLINE strided(Element* base, const place& at, int64 stride = Stride)
        : first(base + at.outer * stride + at.inner), later(at.later * Stride)
    {}

    GPUFFT_INLINE Element& operator[](position n) const
    {
        return n.in<Inner>(first)[later];
    }

    Element* first;
    int64 later;
};

/// A Stride of 0 stands for the arguments' 'hop'.
template <class Real, class Sample, int64 Stride, int Inner, int Port = 0>
struct from_input {
    using real = Real;

    GPUFFT_INLINE from_input(const transform_arguments& arguments, const place& at)
        : samples(static_cast<const Sample*>(arguments.input[Port]),
                  at,
                  Stride != 0 ? Stride : arguments.hop)
    {}

    GPUFFT_INLINE complex<Real> operator()(position n) const
    {
        const Sample sample = samples[n];
        return decode<Real>(sample);
    }

    strided<const Sample, Stride, Inner> samples;
};

template <class Real, int64 Stride, int Inner, int Operand = 0>
struct from_work {
    using real = Real;

    GPUFFT_INLINE from_work(const transform_arguments& arguments, const place& at)
        : values(static_cast<const complex<Real>*>(arguments.work[Operand]), at)
    {}

    GPUFFT_INLINE complex<Real> operator()(position n) const { return values[n]; }

    strided<const complex<Real>, Stride, Inner> values;
};

/// What stage_in has left in shared memory.
template <class Tile>
struct from_shared {
    using real = typename Tile::real;

    GPUFFT_INLINE from_shared(const transform_arguments& /*unused*/, const place& at)
        : first(Tile::shared(at.line))
    {}

    GPUFFT_INLINE complex<real> operator()(position n) const { return *n.in(first); }

    const complex<real>* first;
};

/// Real and imaginary parts from two real ports.
template <class RealPart, class ImaginaryPart>
struct joined : wrapper<RealPart> {
    GPUFFT_INLINE joined(const transform_arguments& given, const place& at)
        : wrapper<RealPart>(given, at), imaginary(given, at)
    {}

    GPUFFT_INLINE auto operator()(position n) const
    {
        return typename joined::value{ this->next(n).re, imaginary(n).re };
    }

    ImaginaryPart imaginary;
};

template <class Source>
struct windowed : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(n) *
               this->template table<typename Source::real>(window_weights, n);
    }
};

/// The window, for real samples that are loaded two at a time.
template <class Source>
struct windowed_pairs : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        const auto pair = this->next(n);
        const auto weights = this->table(window_weights, n);
        return decltype(pair){ pair.re * weights.re, pair.im * weights.im };
    }
};

/// The sum of a long, windowed frame's pieces: a polyphase filter bank.
template <class Source, int Length>
struct folded : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        typename folded::value sum{};
        for (int fold = 0; fold < this->arguments.folds; ++fold) {
            const position m = n + position::anywhere(fold * Length);
            sum = fused(this->next(m),
                        this->template table<typename Source::real>(window_weights, m),
                        sum);
        }
        return sum;
    }
};

/// ifftshift.
template <class Source, int Length>
struct unshifted : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(n.rotated<Length / 2, Length>());
    }
};

/// Conjugating both sides of a forward transform makes it an inverse one.
template <class Source>
struct load_conjugate : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const { return conjugate(this->next(n)); }
};

template <class Source, int Length>
struct zero_padded : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return n.below(Length) ? this->next(n) : typename zero_padded::value{};
    }
};

template <class Source>
struct chirped : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(n) * this->table(chirp_before, n);
    }
};

/// Rader's order of the inputs.
template <class Source>
struct gathered : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(position::anywhere(this->template table<int>(gather_order, n)));
    }
};

/// The second operand of a circular convolution of Length, extended so that one of
/// Padded gives the same result. A correlation reverses and conjugates it.
template <class Source, int Length, int Padded, bool Correlate>
struct periodic : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        if (!n.below(Length) && n.below(Padded - Length + 1)) {
            return typename periodic::value{};
        }
        const int lag = n.index() - (n.below(Length) ? 0 : Padded - Length);
        if constexpr (Correlate) {
            return conjugate(this->next(position::anywhere(lag == 0 ? 0 : Length - lag)));
        } else {
            return this->next(position::anywhere(lag));
        }
    }
};

/// A filter's block, with zeros beyond the end of the input.
template <class Source>
struct overlapped : wrapper<Source> {
    GPUFFT_INLINE overlapped(const transform_arguments& given, const place& at)
        : wrapper<Source>(given, at), left(given.input_count - at.outer * given.hop)
    {}

    GPUFFT_INLINE auto operator()(position n) const
    {
        return n.index() < left ? this->next(n) : typename overlapped::value{};
    }

    int64 left;
};

} // namespace gr::gpufft::kernels
