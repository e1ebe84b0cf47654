// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "formats.h"
#include "reverse_bits.h"
#include "unroll.h"
#include "vector_slice.h"

namespace gr::gpufft::kernels {

/// A sample's place in a tile.
struct tile_cell {
    unsigned frame, row, column;
};

/// A block's tile of a slice of matrices. With Frames above 1, it holds whole matrices.
template <unsigned Frames, unsigned Rows, unsigned Columns>
class matrix_tile
{
public:
    static constexpr unsigned frames = Frames, rows = Rows, columns = Columns;

    /// Of each input matrix.
    struct parameters {
        alignas(8) unsigned rows;
        alignas(8) unsigned columns;
    };

    GPUFFT_INLINE matrix_tile(const parameters& job, int64 batch_frames)
        : d_job(job), d_frames(batch_frames)
    {
        const unsigned down = (job.rows + Rows - 1) / Rows;
        const unsigned across = (job.columns + Columns - 1) / Columns;
        const unsigned in_frame = block_index() % (down * across);
        d_frame = static_cast<int64>(block_index() / (down * across)) * Frames;
        // Neighbouring blocks write neighbouring memory.
        d_row = in_frame % down * Rows;
        d_column = in_frame / down * Columns;
    }

    GPUFFT_INLINE int64 first_frame() const { return d_frame; }

    GPUFFT_INLINE bool contains(tile_cell cell) const
    {
        if (Frames > 1) {
            return d_frame + cell.frame < d_frames;
        }
        return d_row + cell.row < d_job.rows && d_column + cell.column < d_job.columns;
    }

    GPUFFT_INLINE unsigned source(tile_cell cell) const
    {
        return cell.frame * (Rows * Columns) + (d_row + cell.row) * d_job.columns +
               d_column + cell.column;
    }

    GPUFFT_INLINE unsigned target(tile_cell cell) const
    {
        return cell.frame * (Rows * Columns) + (d_column + cell.column) * d_job.rows +
               d_row + cell.row;
    }

private:
    const parameters& d_job;
    int64 d_frames;
    int64 d_frame = 0;
    unsigned d_row = 0, d_column = 0;
};

/// Bit reversal as a transpose. An index is (row, middle, column); a block takes one
/// middle, and swaps rows for columns with both in bit-reversed order.
template <unsigned RowBits, unsigned ColumnBits>
class bit_reversal_tile
{
public:
    static constexpr unsigned frames = 1, rows = 1U << RowBits,
                              columns = 1U << ColumnBits;

    struct parameters {
        alignas(8) unsigned size_bits;
    };

    GPUFFT_INLINE bit_reversal_tile(const parameters& job, int64 /*batch_frames*/)
        : d_middle_bits(job.size_bits - RowBits - ColumnBits),
          d_middle(block_index() & ((1U << d_middle_bits) - 1))
    {}

    GPUFFT_INLINE int64 first_frame() const { return block_index() >> d_middle_bits; }

    GPUFFT_INLINE bool contains(tile_cell) const { return true; }

    GPUFFT_INLINE unsigned source(tile_cell cell) const
    {
        const unsigned high = reverse_bits(cell.row, RowBits) << d_middle_bits;
        return (high + d_middle) * columns + cell.column;
    }

    GPUFFT_INLINE unsigned target(tile_cell cell) const
    {
        const unsigned high = reverse_bits(cell.column, ColumnBits) << d_middle_bits;
        return (high + reverse_bits(d_middle, d_middle_bits)) * rows + cell.row;
    }

private:
    unsigned d_middle_bits, d_middle;
};

/// Reads a tile along its rows and writes it along its columns, so that both sides of
/// device memory are accessed in runs. An odd pitch spreads a column over the banks.
template <class Sample, class Tile>
class transpose
{
public:
    struct arguments {
        typename Tile::parameters tile;
        vector_slice<Sample> slice;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const Tile tile(given.tile, given.slice.frames);
        const int64 first = tile.first_frame() * given.slice.size;
        const Sample* input = given.slice.a + first;
        Sample* output = given.slice.output + first;

        Sample loaded[steps] = {};
        for_each_cell<true>(tile, [&](int step, tile_cell cell) {
            loaded[step] = input[tile.source(cell)];
        });
        for_each_cell<true>(
            tile, [&](int step, tile_cell cell) { staged(cell) = loaded[step]; });
        barrier();
        for_each_cell<false>(
            tile, [&](int, tile_cell cell) { output[tile.target(cell)] = staged(cell); });
    }

private:
    static constexpr unsigned area = Tile::rows * Tile::columns;
    static constexpr unsigned cells = Tile::frames * area;
    static constexpr int steps = (cells + vector_threads - 1) / vector_threads;

    static GPUFFT_INLINE Sample& staged(tile_cell cell)
    {
        constexpr unsigned pitch = Tile::columns | 1U;
        return shared_memory<Sample>()[(cell.frame * Tile::rows + cell.row) * pitch +
                                       cell.column];
    }

    template <bool AlongRows, class Body>
    static GPUFFT_INLINE void for_each_cell(const Tile& tile, const Body& body)
    {
        constexpr unsigned run = AlongRows ? Tile::columns : Tile::rows;
        // The remainder tells the compiler the range, which folds most of the divisions.
        const unsigned thread = static_cast<unsigned>(thread_index()) % vector_threads;
        unrolled<steps>([&](auto constant_step) {
            constexpr int step = decltype(constant_step)::value;
            const unsigned index = step * vector_threads + thread;
            const unsigned frame = Tile::frames > 1 ? index / area : 0;
            const unsigned fast = index % run, slow = (index - frame * area) / run;
            const tile_cell cell{ frame,
                                  AlongRows ? slow : fast,
                                  AlongRows ? fast : slow };
            if (index < cells && tile.contains(cell)) {
                body(step, cell);
            }
        });
    }
};

} // namespace gr::gpufft::kernels
