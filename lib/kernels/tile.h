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

constexpr int sweep_steps(int count, int lines, int threads, int width)
{
    const int crews = threads / width;
    return (lines + crews - 1) / crews * ((count + width - 1) / width);
}

/// The width with the fewest steps, of those that are wide enough to coalesce.
constexpr int crew_width(int count, int lines, int team)
{
    const int threads = lines * team;
    if (team >= 32 || lines == 1) {
        return team;
    }
    int best = count < threads ? count : threads;
    for (int width = best - 1; width >= 16; --width) {
        if (sweep_steps(count, lines, threads, width) <
            sweep_steps(count, lines, threads, best)) {
            best = width;
        }
    }
    return best;
}

/// Lines teams of Team threads. Each line has Pitch elements of shared memory.
template <class Real, int Lines, int Team, int Pitch, along Load, along Store>
struct tile {
    using real = Real;
    static constexpr int lines = Lines;
    static constexpr int team = Team;
    static constexpr int pitch = Pitch;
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

    /// Visits Count elements of every line, in an order that coalesces even where a team
    /// is too small to do so alone: the threads regroup into crews of a better width.
    template <along Direction, int Count>
    struct sweep {
        static constexpr int threads = Lines * Team;
        static constexpr int width =
            Direction == along::columns ? Team : crew_width(Count, Lines, Team);
        static constexpr int crews = threads / width;
        static constexpr int steps = sweep_steps(Count, Lines, threads, width);

        /// body(step, the crew's first line, lines after that one, element)
        template <class Body>
        static GPUFFT_INLINE void run(const Body& body)
        {
            const seat mine = Direction == along::columns || Lines == 1
                                  ? seated<Direction>()
                                  : seat{ quotient<width>(thread_index()),
                                          remainder_of<width>(thread_index()) };
            if (crews * width < threads && mine.line >= crews) {
                return;
            }
            constexpr int per_line = (Count + width - 1) / width;
            GPUFFT_UNROLL
            for (int step = 0; step < steps; ++step) {
                const int later = step / per_line * crews;
                const position n =
                    position::under(width, mine.member) + step % per_line * width;
                if ((later + crews <= Lines || mine.line < Lines - later) &&
                    n.below(Count)) {
                    body(step, mine.line, later, n);
                }
            }
        }
    };
};

/// Where a line lies.
struct place {
    unsigned outer; ///< The sequence's index over the frames and the slower axes.
    int inner;      ///< Its index over the faster axes.
    int first_in;   ///< The line's first element within the sequence, when loaded.
    int first_out;  ///< The same, when stored.
    int column;     ///< Its index among the columns of a long transform.
    int line;       ///< Within the tile.
    bool exists;    ///< False past the end of the slice: such a line is never stored.
    int later = 0;  ///< A constant to add to 'outer'.
};

/// Lines that stay where they are, in sequences seen as [Before][Length][After]. Inner is
/// the product of the faster axes.
template <int Inner, int Before, int Length, int After>
struct lines_in_place {
    static constexpr int stride_in = After;
    static constexpr int stride_out = After;
    static constexpr int lines_per_index = 1;
    static constexpr int firsts_below = (Before - 1) * Length * After + After;

    template <int Lines>
    static GPUFFT_INLINE place locate(unsigned first_line, int line, unsigned count)
    {
        const unsigned wanted = first_line + line;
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
    static constexpr int lines_per_index = 1;
    static constexpr int firsts_below = stride_out * Length;

    template <int Lines>
    static GPUFFT_INLINE place locate(unsigned first_line, int line, unsigned count)
    {
        return with_row(
            lines_in_place<Inner, 1, Length, stride_out>::template locate<Lines>(
                first_line, line, count));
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
/// first half's columns: a real transform needs bins k and N - k together. Column 0 is
/// its own image, and so is the middle one of an even number: those two make a pair.
template <int Inner, int First, int Second, int Length>
struct lines_mirrored {
    static constexpr int stride_in = 1;
    static constexpr int stride_out = First * Second;
    static constexpr int lines_per_index = 2;
    static constexpr int firsts_below = stride_out * Length;

    /// 'count' counts pairs.
    template <int Lines>
    static GPUFFT_INLINE place locate(unsigned first_line, int line, unsigned count)
    {
        using pairs = lines_in_place<Inner, 1, Length, (stride_out + 1) / 2>;
        place at = pairs::template locate<Lines / 2>(
            first_line, remainder_of<Lines / 2>(line), count);
        if (line >= Lines / 2) {
            at.first_out = at.column == 0 ? stride_out / 2 : stride_out - at.column;
        }
        at.line = line;
        return lines_transposed<Inner, First, Second, Length>::with_row(at);
    }
};

} // namespace gr::gpufft::kernels
