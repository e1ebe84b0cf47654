// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Which lines a block transforms, where their elements lie, and who holds them.
//
// A sequence is one whole 1-D transform along an axis. A line is what one team
// transforms: a whole sequence, or one column or row of a long one.

#include "stockham.h"

namespace gr::gpufft::kernels {

/// Neighbouring threads take neighbouring elements of a line, or the same element of
/// neighbouring lines: whichever are next to each other in memory.
enum class along { rows, columns };

/// Lines teams of Team threads. Each line has Pitch elements of shared memory.
template <class Real, int Lines, int Team, int Pitch, along Load, along Store>
struct tile {
    using real = Real;
    static constexpr int lines = Lines;
    static constexpr int team = Team;
    static constexpr along load = Load;
    static constexpr along store = Store;

    template <along Direction>
    static GPUFFT_INLINE seat seated()
    {
        const int thread = thread_index();
        if constexpr (Lines == 1) {
            return { 0, thread };
        } else if constexpr (Direction == along::rows) {
            return { quotient<Team>(thread), remainder_of<Team>(thread) };
        } else {
            return { remainder_of<Lines>(thread), quotient<Lines>(thread) };
        }
    }

    static GPUFFT_INLINE complex<Real>* shared(int line)
    {
        return shared_memory<complex<Real>>() + line * Pitch;
    }

    /// body(step, line, element) for Count elements of every line, in an order that
    /// coalesces even where a team is too small to do so alone.
    template <along Direction, int Count, class Body>
    static GPUFFT_INLINE void sweep(const Body& body)
    {
        constexpr bool across_lines = Direction == along::rows && Team < 32 && Lines > 1;
        const seat mine = seated<Direction>();
        unrolled<(Count + Team - 1) / Team>([&](auto step) {
            constexpr bool whole = (decltype(step)::value + 1) * Team <= Count;
            if constexpr (across_lines) {
                const int flat = thread_index() + step.value * Team * Lines;
                if (whole || flat < Count * Lines) {
                    body(step.value, quotient<Count>(flat), remainder_of<Count>(flat));
                }
            } else {
                const int element = mine.member + step.value * Team;
                if (whole || element < Count) {
                    body(step.value, mine.line, element);
                }
            }
        });
    }
};

/// Where a line lies.
struct place {
    unsigned outer; ///< The sequence's index over the frames and the slower axes.
    int inner;      ///< Its index over the faster axes.
    int first_in;   ///< The line's first element within the sequence, when loaded.
    int first_out;  ///< The same, when stored.
    int column;     ///< Its index among the columns of a long transform.
    int line;       ///< Within the tile.
    bool exists;    ///< False past the end of the batch: such a line is never stored.
};

/// Lines that stay where they are, in sequences seen as [Before][Length][After]. Inner is
/// the product of the faster axes.
template <int Inner, int Before, int Length, int After>
struct lines_in_place {
    static constexpr int stride_in = After;
    static constexpr int stride_out = After;

    template <int Lines>
    static GPUFFT_INLINE place locate(unsigned block, int line, unsigned count)
    {
        const unsigned wanted = block * Lines + line;
        const bool exists = Lines == 1 || wanted < count;
        const unsigned index = exists ? wanted : count - 1;
        const int column = index / Inner % After;
        const int first = index / (Inner * After) % Before * Length * After + column;
        return { index / (Inner * After * Before),
                 static_cast<int>(index % Inner),
                 first,
                 first,
                 column,
                 line,
                 exists };
    }
};

/// The last pass of a long transform: rows of [First][Second][Length] are stored as
/// columns of [Length][Second][First], which is natural order.
template <int Inner, int First, int Second, int Length>
struct lines_transposed {
    static constexpr int stride_in = 1;
    static constexpr int stride_out = First * Second;

    template <int Lines>
    static GPUFFT_INLINE place locate(unsigned block, int line, unsigned count)
    {
        return with_row(
            lines_in_place<Inner, 1, Length, stride_out>::template locate<Lines>(
                block, line, count));
    }

    static GPUFFT_INLINE place with_row(place at)
    {
        const int column = at.first_out;
        at.first_in =
            (remainder_of<First>(column) * Second + quotient<First>(column)) * Length;
        return at;
    }
};

/// As lines_transposed, but the second half of a tile holds the mirror images of the
/// first half's columns: a real transform needs bins k and N - k together.
template <int Inner, int First, int Second, int Length>
struct lines_mirrored {
    static constexpr int stride_in = 1;
    static constexpr int stride_out = First * Second;

    /// 'count' counts pairs.
    template <int Lines>
    static GPUFFT_INLINE place locate(unsigned block, int line, unsigned count)
    {
        using pairs = lines_in_place<Inner, 1, Length, stride_out / 2 + 1>;
        place at = pairs::template locate<Lines / 2>(
            block, remainder_of<Lines / 2>(line), count);
        if (line >= Lines / 2 && at.column != 0) {
            at.first_out = stride_out - at.column;
        }
        at.line = line;
        return lines_transposed<Inner, First, Second, Length>::with_row(at);
    }
};

} // namespace gr::gpufft::kernels
