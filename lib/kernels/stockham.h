// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The FFT core. A team of threads holds one line in registers; each pass does its
// butterflies there, and the team exchanges values through shared memory between passes.
//
// Before and after a pass of radix R, butterfly b holds elements b, b + L/R, b + 2L/R...
// So loads and stores are coalesced, results are in natural order, and a transform that
// starts with another's last radix can take its registers as they are.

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
/// pass, to spread it over the banks.
template <int Radix, int Padding = 0>
struct pass {
    static constexpr int radix = Radix;
    static constexpr int padding = Padding;
};

/// One thread's share of a line, as a pass of this radix wants it. Where the team does
/// not divide the butterflies, some threads sit out the last round.
template <class Real, int Length, int Team, int Radix>
struct line_share {
    static constexpr int radix = Radix;
    static constexpr int butterflies = Length / Radix;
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
            GPUFFT_UNROLL
            for (int r = 0; r < Radix; ++r) {
                body(slot + r, index + r * butterflies);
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
    template <int Radix>
    using share = line_share<real, length, Tile::team, Radix>;
    using input = share<First::radix>;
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
    static GPUFFT_INLINE result run_passes(share<Pass::radix>& line,
                                           seat from,
                                           [[maybe_unused]] seat to,
                                           const complex<real>* twiddles)
    {
        line.for_each_butterfly(
            from.member, [&](int slot, [[maybe_unused]] position index) {
                if constexpr (Done > 1) {
                    apply_twiddles<Pass::radix, Done>(line.values + slot,
                                                      within<Done>(index).in(twiddles));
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
            constexpr int used = Done > 1 ? twiddle_rows(Pass::radix) * Done : 0;
            return run_passes<true, Done * Pass::radix, Later...>(
                next, to, to, twiddles + used);
        }
    }

    /// A butterfly's place in its sub-transform. Here and below, a whole number of
    /// sub-transforms moves from the division into the literal.
    template <int Done>
    static GPUFFT_INLINE position within(position index)
    {
        if (index.most < Done) {
            return index;
        }
        return position::under(Done,
                               remainder_of<Done>(index.base + index.offset % Done));
    }

    /// The index, with a gap after each sub-transform.
    template <int Done, int Gap>
    static GPUFFT_INLINE position spaced(position index)
    {
        if (index.most >= Done) {
            index.base += quotient<Done>(index.base + index.offset % Done) * Gap;
            index.offset += index.offset / Done * Gap;
        }
        return index;
    }

    template <int Done, class Pass>
    static GPUFFT_INLINE void scatter(const share<Pass::radix>& line, seat from)
    {
        line.for_each_butterfly(from.member, [&](int slot, position index) {
            constexpr int gap = Done * (Pass::radix - 1) + Pass::padding;
            auto* target = spaced<Done, gap>(index).in(Tile::shared(from.line));
            GPUFFT_UNROLL
            for (int r = 0; r < Pass::radix; ++r) {
                target[r * Done] = line.values[slot + r];
            }
        });
    }

    template <int Done, int Padding, class Next, class... Later>
    static GPUFFT_INLINE share<Next::radix> gather(seat to)
    {
        share<Next::radix> line;
        line.for_each_butterfly(to.member, [&](int slot, position index) {
            constexpr int pitch = length / Next::radix / Done * (Done + Padding);
            const auto* source = spaced<Done, Padding>(index).in(Tile::shared(to.line));
            GPUFFT_UNROLL
            for (int r = 0; r < Next::radix; ++r) {
                line.values[slot + r] = source[r * pitch];
            }
        });
        return line;
    }
};

} // namespace gr::gpufft::kernels
