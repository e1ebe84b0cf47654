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
    GPUFFT_INLINE Entry table(table_role role, int index) const
    {
        return look_up(static_cast<const Entry*>(arguments.tables[role]), index);
    }

    Stage next;
    const transform_arguments& arguments;
};

/// Sequences Stride samples apart, or 'hop' apart if Stride is 0, with elements Inner
/// apart.
template <class Real, class Sample, int64 Stride, int Inner, int Port = 0>
struct from_input {
    using real = Real;

    GPUFFT_INLINE from_input(const transform_arguments& arguments, const place& at)
        : first(static_cast<const Sample*>(arguments.input[Port]) +
                at.outer * (Stride != 0 ? Stride : arguments.hop) + at.inner)
    {}

    GPUFFT_INLINE complex<Real> operator()(int n) const
    {
        const Sample sample = first[n * Inner];
        return decode<Real>(sample);
    }

    const Sample* first;
};

template <class Real, int64 Stride, int Inner, int Operand = 0>
struct from_work {
    using real = Real;

    GPUFFT_INLINE from_work(const transform_arguments& arguments, const place& at)
        : first(static_cast<const complex<Real>*>(arguments.work[Operand]) +
                at.outer * Stride + at.inner)
    {}

    GPUFFT_INLINE complex<Real> operator()(int n) const { return first[n * Inner]; }

    const complex<Real>* first;
};

/// What stage_in has left in shared memory.
template <class Tile>
struct from_shared {
    using real = typename Tile::real;

    GPUFFT_INLINE from_shared(const transform_arguments& /*unused*/, const place& at)
        : first(Tile::shared(at.line))
    {}

    GPUFFT_INLINE complex<real> operator()(int n) const { return first[n]; }

    const complex<real>* first;
};

/// Real and imaginary parts from two real ports.
template <class RealPart, class ImaginaryPart>
struct joined : wrapper<RealPart> {
    GPUFFT_INLINE joined(const transform_arguments& given, const place& at)
        : wrapper<RealPart>(given, at), imaginary(given, at)
    {}

    GPUFFT_INLINE auto operator()(int n) const
    {
        return typename joined::value{ this->next(n).re, imaginary(n).re };
    }

    ImaginaryPart imaginary;
};

template <class Source>
struct windowed : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const
    {
        return this->next(n) *
               this->template table<typename Source::real>(window_weights, n);
    }
};

/// The window, for real samples that are loaded two at a time.
template <class Source>
struct windowed_pairs : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const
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

    GPUFFT_INLINE auto operator()(int n) const
    {
        typename folded::value sum{};
        for (int fold = 0; fold < this->arguments.folds; ++fold, n += Length) {
            sum = fused(this->next(n),
                        this->template table<typename Source::real>(window_weights, n),
                        sum);
        }
        return sum;
    }
};

/// ifftshift.
template <class Source, int Length>
struct unshifted : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const
    {
        return this->next(n < Length - Length / 2 ? n + Length / 2
                                                  : n - (Length - Length / 2));
    }
};

/// Conjugating both sides of a forward transform makes it an inverse one.
template <class Source>
struct load_conjugate : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const { return conjugate(this->next(n)); }
};

template <class Source, int Length>
struct zero_padded : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const
    {
        return n < Length ? this->next(n) : typename zero_padded::value{};
    }
};

template <class Source>
struct chirped : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const
    {
        return this->next(n) * this->table(chirp_before, n);
    }
};

/// Rader's order of the inputs.
template <class Source>
struct gathered : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const
    {
        return this->next(this->template table<int>(gather_order, n));
    }
};

/// The second operand of a circular convolution of Length, extended so that one of
/// Padded gives the same result. A correlation reverses and conjugates it.
template <class Source, int Length, int Padded, bool Correlate>
struct periodic : wrapper<Source> {
    using wrapper<Source>::wrapper;

    GPUFFT_INLINE auto operator()(int n) const
    {
        if (n >= Length && n <= Padded - Length) {
            return typename periodic::value{};
        }
        const int lag = n < Length ? n : n - (Padded - Length);
        return Correlate ? conjugate(this->next(lag == 0 ? 0 : Length - lag))
                         : this->next(lag);
    }
};

/// A filter's block, with zeros beyond the end of the input.
template <class Source>
struct overlapped : wrapper<Source> {
    GPUFFT_INLINE overlapped(const transform_arguments& given, const place& at)
        : wrapper<Source>(given, at), left(given.input_count - at.outer * given.hop)
    {}

    GPUFFT_INLINE auto operator()(int n) const
    {
        return n < left ? this->next(n) : typename overlapped::value{};
    }

    int64 left;
};

} // namespace gr::gpufft::kernels
