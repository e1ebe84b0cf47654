// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/planner.h"

#include "plan/programs/vector_parts.h"

namespace gr::gpufft::plan {

namespace {

struct tile_shape {
    std::size_t frames, rows, columns;
};

/// 16 KiB, so that many blocks share a processor and hide each other's barrier.
tile_shape full_tile(sample_format format)
{
    const std::size_t cells = (16 << 10) / traits(format).bytes;
    const std::size_t columns = std::size_t{ 1 } << (floor_log2(cells) / 2);
    return { 1, cells / columns, columns };
}

/// A narrow matrix gets a long tile, and small matrices share one.
tile_shape fit_tile(const tile_shape& full, std::size_t rows, std::size_t columns)
{
    const std::size_t cells = full.rows * full.columns;
    if (rows * columns <= cells) {
        return { cells / (rows * columns), rows, columns };
    }
    const auto long_side = [&](std::size_t short_side) {
        constexpr std::size_t aligned_run = 8;
        return cells / short_side / aligned_run * aligned_run;
    };
    if (columns <= rows && columns < 2 * full.columns) {
        return { 1, long_side(columns), columns };
    }
    if (rows < 2 * full.rows) {
        return { 1, rows, long_side(rows) };
    }
    return full;
}

program plan_tiled(const reorder_request& request,
                   const tile_shape& tile,
                   const stage& layout,
                   std::size_t tiles_per_frame)
{
    const format_traits& format = traits(complex_format(request.precision));
    program whole(request);
    whole.description = "reorder: one pass through tiles of " +
                        std::to_string(tile.rows) + " x " + std::to_string(tile.columns);
    add_vector_launch(whole,
                      "transpose.h",
                      nest("transpose", format.name, layout)
                          .owning(vector_slice(whole, request.rows * request.columns)),
                      tiles_per_frame,
                      tile.frames,
                      tile.frames * tile.rows * (tile.columns | 1U) * format.bytes);
    return whole;
}

} // namespace

program plan_vector(const reorder_request& request)
{
    const auto format = complex_format(request.precision);
    const std::size_t size = request.rows * request.columns;
    const tile_shape full = full_tile(format);

    if (request.op == reorder_op::transpose) {
        const tile_shape tile = fit_tile(full, request.rows, request.columns);
        return plan_tiled(request,
                          tile,
                          nest("matrix_tile", tile.frames, tile.rows, tile.columns)
                              .owning({ request.rows, request.columns }),
                          divide_up(request.rows, tile.rows) *
                              divide_up(request.columns, tile.columns));
    }
    const bool bitwise = request.op == reorder_op::bit_reverse;
    if (bitwise && size >= full.rows * full.columns) {
        return plan_tiled(
            request,
            full,
            nest("bit_reversal_tile", floor_log2(full.rows), floor_log2(full.columns))
                .owning({ floor_log2(size) }),
            size / (full.rows * full.columns));
    }
    return plan_elementwise(request,
                            "reverse",
                            nest("formulas::reverse", traits(format).name, bitwise)
                                .owning({ input_port(0), floor_log2(size) }));
}

} // namespace gr::gpufft::plan
