// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Load stages. Each is made from its parameters and a place, and gives element n of that
// place's sequence. A stage wraps another, so the planner fuses them by nesting names.

#include "formats.h"
#include "tile.h"

namespace gr::gpufft::kernels {

/// The base of a stage that wraps another, and has parameters of its own unless Own is
/// void.
template <class Stage, class Own = void>
struct wrapper {
    using real = typename Stage::real;
    using value = complex<real>;

    struct parameters {
        typename Stage::parameters next;
        Own own;
    };

    GPUFFT_INLINE wrapper(const parameters& given, const place& at)
        : next(given.next, at), own(given.own)
    {}

    Stage next;
    const Own& own;
};

template <class Stage>
struct wrapper<Stage, void> {
    using real = typename Stage::real;
    using value = complex<real>;
    using parameters = typename Stage::parameters;

    GPUFFT_INLINE wrapper(const parameters& given, const place& at) : next(given, at) {}

    Stage next;
};

template <class Stage>
using real_table = table<typename Stage::real>;

template <class Stage>
using complex_table = table<complex<typename Stage::real>>;

/// The base of a stage that has a port for each part of a complex number.
template <class RealPart, class ImaginaryPart>
struct two_ports {
    using real = typename RealPart::real;

    struct parameters {
        typename RealPart::parameters re;
        typename ImaginaryPart::parameters im;
    };

    GPUFFT_INLINE two_ports(const parameters& given, const place& at)
        : re(given.re, at), im(given.im, at)
    {}

    RealPart re;
    ImaginaryPart im;
};

/// The elements, Inner apart, of one of the sequences that lie 'stride' apart in memory.
template <class Element, int Inner>
struct strided {
    GPUFFT_INLINE strided(Element* base, const place& at, int64 stride)
        : first(base + at.outer * stride + at.inner)
    {
        // In 32 bits, the compiler sees where a sweep's lines follow each other.
        if (stride < 1 << 20) {
            later = at.later * static_cast<int>(stride);
        } else {
            first += at.later * stride;
        }
    }

    GPUFFT_INLINE Element& operator[](position n) const
    {
        return (first + (n.base * Inner + later))[n.offset * Inner];
    }

    Element* first;
    int later = 0;
};

template <class Real, class Sample, int64 Stride, int Inner>
struct from_input {
    using real = Real;

    struct parameters {
        const Sample* samples;
        int64 hop; ///< Stands in for a Stride of 0.
    };

    GPUFFT_INLINE from_input(const parameters& given, const place& at)
        : samples(given.samples, at, Stride != 0 ? Stride : given.hop)
    {}

    GPUFFT_INLINE complex<Real> operator()(position n) const
    {
        const Sample sample = samples[n];
        return decode<Real>(sample);
    }

    strided<const Sample, Inner> samples;
};

/// What an earlier pass has left.
template <class Real, int64 Stride, int Inner>
struct from_work {
    using real = Real;
    using parameters = const complex<Real>*;

    GPUFFT_INLINE from_work(parameters work, const place& at) : values(work, at, Stride)
    {}

    GPUFFT_INLINE complex<Real> operator()(position n) const { return values[n]; }

    strided<const complex<Real>, Inner> values;
};

/// Where a prologue leaves a line in shared memory. Gap elements follow each Run, the
/// fastest axis of a shape, to spread the first pass over the banks.
template <class Tile, int Run, int Gap>
struct from_shared {
    using real = typename Tile::real;
    using parameters = no_parameters;

    GPUFFT_INLINE from_shared(const parameters& /*unused*/, const place& at)
        : first(Tile::shared(at.line))
    {}

    GPUFFT_INLINE complex<real> operator()(position n) const
    {
        return *place_of(n).in(first);
    }

    static GPUFFT_INLINE position place_of(position n) { return n + n.gaps<Run, Gap>(); }

    const complex<real>* first;
};

/// Real and imaginary parts from two real ports.
template <class RealPart, class ImaginaryPart>
struct joined : two_ports<RealPart, ImaginaryPart> {
    using two_ports<RealPart, ImaginaryPart>::two_ports;

    GPUFFT_INLINE complex<typename RealPart::real> operator()(position n) const
    {
        return { this->re(n).re, this->im(n).re };
    }
};

template <class Source>
struct windowed : wrapper<Source, real_table<Source>> {
    using wrapper<Source, real_table<Source>>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(n) * this->own(n);
    }
};

struct alignas(16) four_weights {
    float weights[4];
};

/// The same with a quarter of the loads, for a first pass whose butterflies take f32
/// elements Stride apart. The table holds four such elements' weights side by side.
template <class Source, int Stride>
struct windowed_by_fours : wrapper<Source, table<four_weights>> {
    using wrapper<Source, table<four_weights>>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        const int r = n.offset / Stride;
        const position first = n + (r / 4 - r) * Stride;
        return this->next(n) * this->own(first).weights[r % 4];
    }
};

/// The window, for real samples that are loaded two at a time.
template <class Source>
struct windowed_pairs : wrapper<Source, complex_table<Source>> {
    using wrapper<Source, complex_table<Source>>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        const auto pair = this->next(n);
        const auto weights = this->own(n);
        return decltype(pair){ pair.re * weights.re, pair.im * weights.im };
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
struct chirped : wrapper<Source, complex_table<Source>> {
    using wrapper<Source, complex_table<Source>>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(n) * this->own(n);
    }
};

/// Rader's order of the inputs.
template <class Source>
struct gathered : wrapper<Source, table<int>> {
    using wrapper<Source, table<int>>::wrapper;

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(position::anywhere(this->own(n)));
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

/// Each of Source's sequences Rows times over, multiplied by each row of a table in turn.
template <class Source, int Rows, int Length>
struct times_rows : wrapper<Source, complex_table<Source>> {
    GPUFFT_INLINE times_rows(const typename times_rows::parameters& given,
                             const place& at)
        : wrapper<Source, complex_table<Source>>(given, in_source(at)),
          row(position::anywhere(static_cast<int>((at.outer + at.later) % Rows) * Length))
    {}

    GPUFFT_INLINE auto operator()(position n) const
    {
        return this->next(n) * this->own(row + n);
    }

    static GPUFFT_INLINE place in_source(place at)
    {
        at.outer = (at.outer + at.later) / Rows;
        at.later = 0;
        return at;
    }

    position row;
};

/// A stream that is cut into blocks, the last of which may be short.
struct blocked_stream {
    int64 per_block; ///< Samples from one block to the next.
    int64 total;

    GPUFFT_INLINE int64 left(const place& at) const
    {
        return total - (at.outer + at.later) * per_block;
    }
};

/// A filter's block, with zeros beyond the end of the input.
template <class Source>
struct overlapped : wrapper<Source, blocked_stream> {
    GPUFFT_INLINE overlapped(const typename overlapped::parameters& given,
                             const place& at)
        : wrapper<Source, blocked_stream>(given, at), left(given.own.left(at))
    {}

    GPUFFT_INLINE auto operator()(position n) const
    {
        return n.index() < left ? this->next(n) : typename overlapped::value{};
    }

    int64 left;
};

} // namespace gr::gpufft::kernels
