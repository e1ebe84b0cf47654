// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The FFT core. A team of threads holds one line in registers; each pass does its
// butterflies there, and the team exchanges values through shared memory between passes.
//
// Before and after a pass of radix R, butterfly b holds elements b, b + L/R, b + 2L/R...
// So loads and stores are coalesced, results are in natural order, and a transform that
// starts with another's last radix can take its registers as they are.
//
// A line may be a whole shape. Its axes are taken from the fastest to the slowest, and
// the same then holds within each span of the axis at hand.

#include "butterfly.h"
#include "parameters.h"
#include "twiddle_rows.h"

namespace gr::gpufft::kernels {

/// A thread's place in a block: which member of which line's team it is.
struct seat {
    int line;
    int member;
};

/// Padding is left after each finished sub-transform in the exchange that follows the
/// pass, to spread it over the banks. In a shape, Span is the product of the pass's axis
/// and the faster ones, or 0 for the whole line; Inner is that of the faster ones alone.
template <int Radix, int Padding = 0, int Span = 0, int Inner = 1>
struct pass {
    static constexpr int radix = Radix;
    static constexpr int padding = Padding;
    static constexpr int span = Span;
    static constexpr int inner = Inner;
};

/// One thread's share of a line, as a pass of this radix wants it. Where the team does
/// not divide the butterflies, some threads sit out the last round.
template <class Real, int Length, int Team, int Radix, int Span = 0>
struct line_share {
    static constexpr int radix = Radix;
    static constexpr int butterflies = Length / Radix;
    /// Between a butterfly's elements.
    static constexpr int stride = Span == 0 ? butterflies : Span / Radix;
    static constexpr int rounds = (butterflies + Team - 1) / Team;
    static constexpr int slots = rounds * Radix;

    complex<Real> values[slots];

    /// body(first slot, butterfly)
    template <class Body>
    static GPUFFT_INLINE void for_each_butterfly(int member, const Body& body)
    {
        GPUFFT_UNROLL
        for (int round = 0; round < rounds; ++round) {
            position index = position::under(Team, member) + round * Team;
            if (index.below(butterflies)) {
                index.most = index.most < butterflies ? index.most : butterflies - 1;
                body(round * Radix, index);
            }
        }
    }

    /// body(slot, element)
    template <class Body>
    static GPUFFT_INLINE void for_each(int member, const Body& body)
    {
        for_each_butterfly(member, [&](int slot, position index) {
            const position first = index + index.gaps<stride, (Radix - 1) * stride>();
            GPUFFT_UNROLL
            for (int r = 0; r < Radix; ++r) {
                body(slot + r, first + r * stride);
            }
        });
    }
};

/// Multiplies value r by w^r, from the table rows that twiddle_step() describes.
template <int Radix, int RowLength, class Real>
GPUFFT_INLINE void apply_twiddles(complex<Real>* values, const complex<Real>* table)
{
    constexpr int step = twiddle_step(Radix);
    constexpr int rows = twiddle_rows(Radix);
    complex<Real> loaded[rows];
    GPUFFT_UNROLL
    for (int row = 0; row < rows; ++row) {
        loaded[row] = look_up(table + row * RowLength);
    }
    GPUFFT_UNROLL
    for (int r = 1; r < Radix; ++r) {
        const int fine = r % step - 1;
        const int coarse = step - 2 + r / step;
        values[r] = values[r] * (r < step   ? loaded[fine]
                                 : fine < 0 ? loaded[coarse]
                                            : loaded[fine] * loaded[coarse]);
    }
}

template <class... Rest>
constexpr int last_of(int first, Rest... rest)
{
    ((first = rest), ...);
    return first;
}

/// Tile gives the number type, the team's size and each line's shared memory.
template <class Tile, class First, class... Rest>
struct stockham {
    using real = typename Tile::real;
    static constexpr int length = (First::radix * ... * Rest::radix);
    template <int Radix, int Span = 0>
    using share = line_share<real, length, Tile::team, Radix, Span>;
    using input = share<First::radix, First::span>;
    using result = share<last_of(First::radix, Rest::radix...)>;

    struct parameters {
        const complex<real>* twiddles;
    };

    static_assert(sizeof...(Rest) > 0 || Tile::team == 1, "a team needs an exchange");

    /// A thread may change seats at the first exchange, which transposes for free.
    /// SharedBusy: whether other threads may still be reading shared memory.
    template <bool SharedBusy>
    static GPUFFT_INLINE result
    transform(const parameters& given, input line, seat from, seat to)
    {
        return run_passes<SharedBusy, 1, First, Rest...>(line, from, to, given.twiddles);
    }

private:
    /// Done is the length of the sub-transforms that earlier passes have finished.
    template <bool SharedBusy, int Done, class Pass, class... Later>
    static GPUFFT_INLINE result run_passes(share<Pass::radix, Pass::span>& line,
                                           seat from,
                                           [[maybe_unused]] seat to,
                                           const complex<real>* twiddles)
    {
        line.for_each_butterfly(
            from.member, [&](int slot, [[maybe_unused]] position index) {
                // In here, NVRTC 11.2 takes no outer local for a constant.
                if constexpr (Done > Pass::inner) {
                    apply_twiddles<Pass::radix, Done / Pass::inner>(
                        line.values + slot,
                        index.within<Done, Pass::inner>().in(twiddles));
                }
                butterfly<Pass::radix>(line.values + slot);
            });
        if constexpr (sizeof...(Later) == 0) {
            return line;
        } else {
            if constexpr (SharedBusy) {
                barrier();
            }
            scatter<Done, Pass>(line, from);
            barrier();
            auto next = gather<Done * Pass::radix, Pass::padding, Later...>(to);
            constexpr int columns = Done / Pass::inner;
            constexpr int used = columns > 1 ? twiddle_rows(Pass::radix) * columns : 0;
            return run_passes<true, Done * Pass::radix, Later...>(
                next, to, to, twiddles + used);
        }
    }

    template <int Done, class Pass>
    static GPUFFT_INLINE void scatter(const share<Pass::radix, Pass::span>& line,
                                      seat from)
    {
        line.for_each_butterfly(from.member, [&](int slot, position index) {
            constexpr int gap = Done * (Pass::radix - 1) + Pass::padding;
            auto* target = (index + index.gaps<Done, gap>()).in(Tile::shared(from.line));
            GPUFFT_UNROLL
            for (int r = 0; r < Pass::radix; ++r) {
                target[r * Done] = line.values[slot + r];
            }
        });
    }

    template <int Done, int Padding, class Next, class... Later>
    static GPUFFT_INLINE share<Next::radix, Next::span> gather(seat to)
    {
        share<Next::radix, Next::span> line;
        line.for_each_butterfly(to.member, [&](int slot, position index) {
            constexpr int stride = share<Next::radix, Next::span>::stride;
            constexpr int pitch = stride / Done * (Done + Padding);
            const position first = index + index.gaps<Done, Padding>() +
                                   index.gaps<stride, (Next::radix - 1) * pitch>();
            const auto* source = first.in(Tile::shared(to.line));
            GPUFFT_UNROLL
            for (int r = 0; r < Next::radix; ++r) {
                line.values[slot + r] = source[r * pitch];
            }
        });
        return line;
    }
};

} // namespace gr::gpufft::kernels
