// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Both passes of a long transform in one trip through memory. The blocks of a cluster
// share one sequence: each transforms some of its columns, and sends the results straight
// to the shared memory of the blocks that transform its rows.

#include "cluster_platform.h"
#include "transform.h"

namespace gr::gpufft::kernels {

/// The rows' source. They arrive unpadded, since the link between blocks is fastest with
/// aligned runs.
template <class Real, int Length>
struct from_cluster {
    using real = Real;
    using parameters = no_parameters;

    GPUFFT_INLINE from_cluster(const parameters& /*unused*/, const place& at)
        : row(start_of(at.line)), first(at.first_in)
    {}

    GPUFFT_INLINE complex<Real> operator()(position n) const { return n.in(row)[-first]; }

    static GPUFFT_INLINE complex<Real>* start_of(int line)
    {
        return shared_memory<complex<Real>>() + line * Length;
    }

    const complex<Real>* row;
    int first; ///< The row's first element within the sequence.
};

/// The columns' sink: element k of a column belongs to row k.
template <class RowTile, class RowLines>
struct to_cluster {
    using value = complex<typename RowTile::real>;
    using parameters = no_parameters;
    static constexpr int rows = RowLines::stride_out;
    static constexpr int row_length = RowLines::firsts_below / rows;
    static constexpr int bytes_per_block = RowTile::lines * row_length * sizeof(value);

    GPUFFT_INLINE to_cluster(const parameters& /*unused*/, const place& at)
        : column(at.column)
    {}

    GPUFFT_INLINE void operator()(position k, value bin) const
    {
        // Where rows come in pairs, the images fill the second half of a tile.
        constexpr int per_block = RowTile::lines / RowLines::lines_per_index;
        const bool is_image = RowLines::lines_per_index == 2 && !k.below(rows / 2);
        if (!is_image) {
            send<per_block>(k, 0, bin);
        } else if (k.is(rows / 2)) {
            send<per_block>(position{}, per_block, bin);
        } else {
            send<per_block>(rows - k, per_block, bin);
        }
    }

    /// Whole blocks move from the division into the literal.
    template <int PerBlock>
    GPUFFT_INLINE void send(position index, int first_line, value bin) const
    {
        using landing = from_cluster<typename RowTile::real, row_length>;
        const int whole = index.least / PerBlock;
        const int rest = index.index() - whole * PerBlock;
        const bool within = index.most / PerBlock == whole;
        const int line = first_line + (within ? rest : remainder_of<PerBlock>(rest));
        cluster::send(whole + (within ? 0 : quotient<PerBlock>(rest)),
                      landing::start_of(line) + column,
                      bin);
    }

    int column;
};

template <class Columns, class Rows>
struct cluster_kernel;

template <class Tile, class Lines, class Source, class Method, class Sink, class Rows>
struct cluster_kernel<
    transform_kernel<Tile, Lines, unstaged, Source, Method, Sink, unstaged>,
    Rows> {
    struct arguments {
        typename transform_kernel<Tile, Lines, unstaged, Source, Method, Sink, unstaged>::
            parameters columns;
        typename Rows::parameters rows;
        alignas(8) unsigned lines; ///< Unused: a cluster's tiles are always full.
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        cluster::open();
        const auto& stages = given.columns;
        const auto mine =
            block_pass<Tile, Lines>{ block_index() * Tile::lines, no_end }.my_task();
        const auto columns = Method::template compute<false>(
            stages.method, Source(stages.source, mine.source), mine);
        cluster::make_room();
        Method::template store<true>(
            stages.method, Sink(stages.sink, mine.target), mine, columns);
        cluster::receive(Sink::bytes_per_block);
        Rows::template run_tile<true>(
            given.rows, block_index() * Rows::lines_per_block, no_end);
    }

private:
    static constexpr unsigned no_end = ~0U;
};

} // namespace gr::gpufft::kernels
