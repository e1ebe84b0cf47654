// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A prologue or an epilogue moves a tile between memory and shared memory, for methods
// that want their elements in an order that would not coalesce.

#include "loads.h"

namespace gr::gpufft::kernels {

struct unstaged {
    using parameters = no_parameters;
};

template <class Stage>
constexpr bool is_staged = true;
template <>
inline constexpr bool is_staged<unstaged> = false;

/// A prologue: Count elements of each sequence, for the from_shared that is Reader.
template <class Source, int Count, class Reader>
struct stage_in {
    using parameters = typename Source::parameters;

    template <class Pass>
    static GPUFFT_INLINE void run(const parameters& given, const Pass& pass)
    {
        using tile = typename Pass::tile;
        using value = complex<typename tile::real>;
        using sweep = typename tile::template sweep<tile::load, Count>;
        value held[sweep::steps];
        pass.template load<sweep>([&](int step, const place& at, position n) {
            held[step] = Source(given, at)(n);
        });
        issue_loads();
        sweep::run([&](int step, int line, int later, position n) {
            *tile::shared(line, later, Reader::place_of(n)) = held[step];
        });
    }
};

/// An epilogue: Count elements of each sequence.
template <class Sink, int Count>
struct stage_out {
    using parameters = typename Sink::parameters;

    template <class Pass>
    static GPUFFT_INLINE void run(const parameters& given, const Pass& pass)
    {
        using tile = typename Pass::tile;
        using sweep = typename tile::template sweep<tile::store, Count>;
        pass.template store<sweep>([&](const place& at, position k) {
            Sink(given, at)(k, *tile::shared(at.line, at.later, k));
        });
    }
};

} // namespace gr::gpufft::kernels
