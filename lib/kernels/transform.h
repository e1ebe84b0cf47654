// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The kernel behind every transform, convolution and filter: one trip through memory.
//
//     [prologue]  ->  load stages  ->  method  ->  store stages  ->  [epilogue]

#include "convolutions.h"
#include "real.h"
#include "shape_stages.h"
#include "user_stages.h"

namespace gr::gpufft::kernels {

/// One block's view of a pass over the slice.
template <class Tile, class Lines>
struct block_pass {
    using tile = Tile;

    unsigned first_line;
    unsigned end_line;

    GPUFFT_INLINE place locate(int line) const
    {
        return Lines::template locate<Tile::lines>(first_line, line, end_line);
    }

    /// body(step, place, element), for a sweep that loads from memory.
    template <class Sweep, class Body>
    GPUFFT_INLINE void load(const Body& body) const
    {
        run<Sweep, absent::repeated>(body);
    }

    /// body(place, element), for the lines that exist.
    template <class Sweep, class Body>
    GPUFFT_INLINE void store(const Body& body) const
    {
        run<Sweep, absent::skipped>([&](int, const place& at, position k) {
            if (at.exists) {
                body(at, k);
            }
        });
    }

    GPUFFT_INLINE task<Lines> my_task() const
    {
        const seat from = Tile::template seated<Tile::load>();
        const seat to = Tile::template seated<Tile::store>();
        return { from, to, locate(from.line), locate(to.line) };
    }

    template <class Sweep, absent Lacking, class Body>
    GPUFFT_INLINE void run(const Body& body) const
    {
        const auto placed = [&](int step, int line, int later, position n) {
            // A flat sweep's lines are whole sequences, counted from one that exists.
            place at = Sweep::is_flat ? Lines::template locate<1>(first_line, 0, end_line)
                                      : locate(line);
            at.later = later;
            body(step, at, n);
        };
        // Only a slice's last block pays for minding its end.
        const unsigned present = end_line - first_line;
        if (Sweep::is_flat && present < Tile::lines) {
            Sweep::template run<Lacking>(placed, static_cast<int>(present));
        } else {
            Sweep::run(placed);
        }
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
    struct parameters {
        typename Prologue::parameters prologue;
        typename Source::parameters source;
        typename Method::parameters method;
        typename Sink::parameters sink;
        typename Epilogue::parameters epilogue;
    };

    struct arguments {
        parameters stages;
        alignas(8) unsigned lines;
    };

    static constexpr int threads = Tile::lines * Tile::team;
    /// Lines that come in pairs count once.
    static constexpr unsigned lines_per_block = Tile::lines / Lines::lines_per_index;

    static GPUFFT_INLINE void run(const arguments& given)
    {
        run_tile(given.stages, block_index() * lines_per_block, given.lines);
    }

    /// SharedBusy: whether the source lies in shared memory without a prologue.
    template <bool SharedBusy = false>
    static GPUFFT_INLINE void
    run_tile(const parameters& given, unsigned first, unsigned end)
    {
        const block_pass<Tile, Lines> pass{ first, end };
        if constexpr (is_staged<Prologue>) {
            Prologue::run(given.prologue, pass);
            barrier();
        }
        const auto mine = pass.my_task();
        constexpr bool is_busy = SharedBusy || is_staged<Prologue>;
        const auto result = Method::template compute<is_busy>(
            given.method, Source(given.source, mine.source), mine);
        if constexpr (is_staged<Epilogue>) {
            barrier();
            Method::template store<true>(
                given.method, Sink(given.sink, mine.target), mine, result);
            barrier();
            Epilogue::run(given.epilogue, pass);
        } else if (mine.target.exists) {
            Method::template store<false>(
                given.method, Sink(given.sink, mine.target), mine, result);
        }
    }
};

} // namespace gr::gpufft::kernels
