// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The FFT core. A team of threads holds one line in registers; each pass does its
// butterflies there, and the team exchanges values through shared memory between passes.
//
// Before and after a pass of radix R, butterfly b holds elements b, b + L/R, b + 2L/R...
// So loads and stores are coalesced, results are in natural order, and a transform that
// starts with another's last radix can take its registers as they are.

#include "arguments.h"
#include "butterfly.h"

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
        unrolled<rounds>([&](auto round) {
            const int index = member + round.value * Team;
            if ((round.value + 1) * Team <= butterflies || index < butterflies) {
                body(round.value * Radix, index);
            }
        });
    }

    /// body(slot, element)
    template <class Body>
    static GPUFFT_INLINE void for_each(int member, const Body& body)
    {
        for_each_butterfly(member, [&](int slot, int index) {
            unrolled<Radix>(
                [&](auto r) { body(slot + r.value, index + r.value * butterflies); });
        });
    }
};

/// Multiplies value r by w^r, from the table rows that twiddle_step() describes.
template <int Radix, int RowLength, class Real>
GPUFFT_INLINE void apply_twiddles(complex<Real>* values, const complex<Real>* table)
{
    constexpr int step = twiddle_step(Radix);
    complex<Real> loaded[twiddle_rows(Radix)];
    unrolled<twiddle_rows(Radix)>(
        [&](auto row) { loaded[row.value] = look_up(table, row.value * RowLength); });
    unrolled<Radix - 1, 1>([&](auto index) {
        constexpr int r = decltype(index)::value;
        if constexpr (r < step) {
            values[r] = values[r] * loaded[r - 1];
        } else if constexpr (r % step == 0) {
            values[r] = values[r] * loaded[step - 2 + r / step];
        } else {
            values[r] = values[r] * (loaded[r % step - 1] * loaded[step - 2 + r / step]);
        }
    });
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

    /// A thread may change seats at the first exchange, which transposes for free.
    /// SharedBusy: whether other threads may still be reading shared memory.
    template <bool SharedBusy>
    static GPUFFT_INLINE result
    transform(input line, seat from, seat to, const void* twiddles)
    {
        return run_passes<SharedBusy, 1, First, Rest...>(
            line, from, to, static_cast<const complex<real>*>(twiddles));
    }

private:
    /// Done is the length of the sub-transforms that earlier passes have finished.
    template <bool SharedBusy, int Done, class Pass, class... Later>
    static GPUFFT_INLINE result run_passes(share<Pass::radix>& line,
                                           seat from,
                                           [[maybe_unused]] seat to,
                                           const complex<real>* twiddles)
    {
        line.for_each_butterfly(from.member, [&](int slot, [[maybe_unused]] int index) {
            if constexpr (Done > 1) {
                apply_twiddles<Pass::radix, Done>(
                    line.values + slot, twiddles + wrapped<Done, Pass::radix>(index));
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

    /// A butterfly's place in its sub-transform.
    template <int Done, int Radix>
    static GPUFFT_INLINE int wrapped(int index)
    {
        return Done * Radix == length ? index : remainder_of<Done>(index);
    }

    template <int Done, class Pass>
    static GPUFFT_INLINE void scatter(const share<Pass::radix>& line, seat from)
    {
        line.for_each_butterfly(from.member, [&](int slot, int index) {
            constexpr int gap = Done * (Pass::radix - 1) + Pass::padding;
            auto* target = Tile::shared(from.line) + index + quotient<Done>(index) * gap;
            unrolled<Pass::radix>(
                [&](auto r) { target[r.value * Done] = line.values[slot + r.value]; });
        });
    }

    template <int Done, int Padding, class Next, class... Later>
    static GPUFFT_INLINE share<Next::radix> gather(seat to)
    {
        share<Next::radix> line;
        line.for_each_butterfly(to.member, [&](int slot, int index) {
            constexpr int pitch = length / Next::radix / Done * (Done + Padding);
            const int skipped = sizeof...(Later) == 0 ? 0 : quotient<Done>(index);
            const auto* source = Tile::shared(to.line) + index + skipped * Padding;
            unrolled<Next::radix>(
                [&](auto r) { line.values[slot + r.value] = source[r.value * pitch]; });
        });
        return line;
    }
};

} // namespace gr::gpufft::kernels
