// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// A prologue or an epilogue moves a tile between memory and shared memory, for methods
// that want their elements in an order that would not coalesce.

#include "loads.h"

namespace gr::gpufft::kernels {

/// Follows a prologue's loads. Without it the compiler saves registers by issuing only a
/// few at a time, and waits for memory once for each few.
GPUFFT_INLINE void end_of_loads() { barrier(); }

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
        sweep::run([&](int step, int line, int later, position n) {
            const place at = pass.locate(line, later);
            const Source source(given, at);
            held[step] = at.can_be_read() ? source(n) : value{};
        });
        end_of_loads();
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
        sweep::run([&](int, int line, int later, position k) {
            const place at = pass.locate(line, later);
            if (at.exists) {
                Sink(given, at)(k, *tile::shared(line, later, k));
            }
        });
    }
};

} // namespace gr::gpufft::kernels
