// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Which lines a block transforms, where their elements lie, and who holds them.
//
// A sequence is one whole 1-D transform along an axis. A line is what one team
// transforms: a whole sequence, or one column or row of a long one.

#include "flat_sweep.h"
#include "stockham.h"

namespace gr::gpufft::kernels {

/// Neighbouring threads take neighbouring elements of a line, or the same element of
/// neighbouring lines: whichever are next to each other in memory.
enum class along { rows, columns };

/// What a sweep does about lines beyond the end of the slice. A load repeats the last
/// element that exists: to skip some would take a register for each one's condition.
enum class absent { visited, repeated, skipped };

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

    static GPUFFT_INLINE complex<Real>* shared(int line, int later, position n)
    {
        return shared(line) + (later * Pitch + n.base) + n.offset;
    }

    /// Visits Count elements of every line, in an order that coalesces.
    template <along Direction, int Count>
    struct sweep {
        static constexpr int threads = Lines * Team;
        static constexpr bool is_flat =
            Direction == along::rows && Lines > 1 && Team < flat_below;
        static constexpr int steps =
            is_flat ? (Lines * Count + threads - 1) / threads : (Count + Team - 1) / Team;

        /// body(step, a line, lines after that one, element). 'present' counts the lines
        /// that exist. Unless the sweep is flat, their places see to the others.
        template <absent Lacking = absent::visited, class Body>
        static GPUFFT_INLINE void run(const Body& body,
                                      [[maybe_unused]] int present = Lines)
        {
            // Or each step's place would be held in registers from one sweep to the next.
            [[maybe_unused]] const int thread = recomputed(thread_index());
            GPUFFT_UNROLL
            for (int step = 0; step < steps; ++step) {
                if constexpr (is_flat) {
                    position n = position::under(threads, thread) + step * threads;
                    const int last = present * Count - 1;
                    if (Lacking == absent::repeated) {
                        n = position::under(Lines * Count,
                                            n.index() < last ? n.index() : last);
                    }
                    if (Lacking == absent::skipped ? n.offset <= last - n.base
                                                   : n.below(Lines * Count)) {
                        // Where lines are Count apart, the division then cancels.
                        const int line = n.gaps<Count, 1>().index();
                        body(step,
                             0,
                             line,
                             position::under(Count, n.index() - line * Count));
                    }
                } else {
                    const seat mine = seated<Direction>();
                    const position n = position::under(Team, mine.member) + step * Team;
                    if (n.below(Count)) {
                        body(step, mine.line, 0, n);
                    }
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
    int later = 0;  ///< Sequences after 'outer', in a sweep.
};

/// Lines that stay where they are, in sequences seen as [Before][Length][After]. Inner is
/// the product of the faster axes.
template <int Inner, int Before, int Length, int After>
struct lines_in_place {
    static constexpr int stride_in = After;
    static constexpr int stride_out = After;
    static constexpr int lines_per_index = 1;
    static constexpr int firsts_below = (Before - 1) * Length * After + After;

    /// Where element k is stored, after the line's first.
    static GPUFFT_INLINE position spread(position k) { return k * stride_out; }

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

    static GPUFFT_INLINE position spread(position k) { return k * stride_out; }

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

/// As lines_transposed for a long shape, whose faster axes hold Run elements: rows of
/// [First][Length / Run][Run] are stored as [Length / Run][First][Run].
template <int First, int Length, int Run>
struct lines_interleaved {
    static constexpr int stride_in = 1;
    static constexpr int stride_out = First;
    static constexpr int lines_per_index = 1;
    static constexpr int firsts_below = First * Length;

    static GPUFFT_INLINE position spread(position k)
    {
        return k + k.gaps<Run, (First - 1) * Run>();
    }

    template <int Lines>
    static GPUFFT_INLINE place locate(unsigned first_line, int line, unsigned count)
    {
        place at = lines_in_place<1, 1, Length, First>::template locate<Lines>(
            first_line, line, count);
        at.first_in = at.column * Length;
        at.first_out = at.column * Run;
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

    static GPUFFT_INLINE position spread(position k) { return k * stride_out; }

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
