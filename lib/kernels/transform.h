// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The kernel behind every transform, convolution and filter: one trip through memory.
//
//     [prologue]  ->  load stages  ->  method  ->  store stages  ->  [epilogue]
//
// A prologue or an epilogue moves a tile between memory and shared memory, for methods
// that want their elements in an order that would not coalesce.

#include "methods.h"
#include "real.h"

namespace gr::gpufft::kernels {

struct unstaged {
};

template <class Stage>
constexpr bool is_staged = true;
template <>
inline constexpr bool is_staged<unstaged> = false;

/// A prologue: Count elements of each sequence.
template <class Source, int Count>
struct stage_in {
    template <class Pass>
    static GPUFFT_INLINE void run(const Pass& pass)
    {
        using tile = typename Pass::tile;
        using value = complex<typename tile::real>;
        using sweep = typename tile::template sweep<tile::load, Count>;
        // All loads are issued before the first is waited for.
        value held[sweep::steps];
        sweep::run([&](int step, int line, int later, position n) {
            const place at = pass.locate(line, later);
            const Source source(pass.arguments, at);
            held[step] = at.exists ? source(n) : value{};
        });
        sweep::run([&](int step, int line, int later, position n) {
            n.in(tile::shared(line))[later * tile::pitch] = held[step];
        });
    }
};

/// An epilogue: Count elements of each sequence.
template <class Sink, int Count>
struct stage_out {
    template <class Pass>
    static GPUFFT_INLINE void run(const Pass& pass)
    {
        using tile = typename Pass::tile;
        using sweep = typename tile::template sweep<tile::store, Count>;
        sweep::run([&](int, int line, int later, position k) {
            const place at = pass.locate(line, later);
            const auto bin = k.in(tile::shared(line))[later * tile::pitch];
            const Sink sink(pass.arguments, at);
            if (at.exists) {
                sink(k, bin);
            }
        });
    }
};

/// One block's view of a pass over the batch.
template <class Tile, class Lines>
struct block_pass {
    using tile = Tile;

    const transform_arguments& arguments;
    unsigned first_line;
    unsigned end_line;

    GPUFFT_INLINE place locate(int line) const
    {
        return Lines::template locate<Tile::lines>(first_line, line, end_line);
    }

    /// For a sweep, whose lines are whole sequences wherever 'later' is not 0.
    GPUFFT_INLINE place locate(int line, int later) const
    {
        place at = locate(line);
        at.later = later;
        at.exists = at.exists && (later == 0 || at.outer + later < end_line);
        return at;
    }

    GPUFFT_INLINE task<Lines> my_task() const
    {
        const seat from = Tile::template seated<Tile::load>();
        const seat to = Tile::template seated<Tile::store>();
        return { arguments, from, to, locate(from.line), locate(to.line) };
    }
};

template <class Tile,
          class Lines,
          class Prologue,
          class Source,
          class Method,
          class Sink,
          class Epilogue>
struct transform_kernel {
    using arguments = transform_arguments;

    /// SharedBusy: whether the source lies in shared memory without a prologue.
    template <bool SharedBusy = false>
    static GPUFFT_INLINE void run(const arguments& given)
    {
        run_tile<SharedBusy>(
            given, block_index() * (Tile::lines / Lines::lines_per_index), given.lines);
    }

    template <bool SharedBusy = false>
    static GPUFFT_INLINE void
    run_tile(const arguments& given, unsigned first, unsigned end)
    {
        const block_pass<Tile, Lines> pass{ given, first, end };
        if constexpr (is_staged<Prologue>) {
            Prologue::run(pass);
            barrier();
        }
        const auto mine = pass.my_task();
        constexpr bool is_busy = SharedBusy || is_staged<Prologue>;
        const auto result = Method::template compute<Source, is_busy>(mine);
        if constexpr (is_staged<Epilogue>) {
            barrier();
            Method::template store<Sink, true>(mine, result);
            barrier();
            Epilogue::run(pass);
        } else if (mine.target.exists) {
            Method::template store<Sink, false>(mine, result);
        }
    }
};

} // namespace gr::gpufft::kernels
