// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/vector_plan.h"

#include "plan/factors.h"
#include "plan/formats.h"
#include "plan/vector_parts.h"

namespace gr::gpufft::plan {

using namespace vector_parts;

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

vector_plan plan_tiled(const reorder_request& request,
                       const tile_shape& tile,
                       const std::string& tile_type,
                       std::size_t tiles_per_frame)
{
    const auto format = complex_format(request.precision);
    auto plan = empty_plan(request.rows * request.columns, format, format);
    plan.description = "reorder: one pass through tiles of " + std::to_string(tile.rows) +
                       " x " + std::to_string(tile.columns);
    plan.arguments.rows = static_cast<unsigned>(request.rows);
    plan.arguments.columns = static_cast<unsigned>(request.columns);
    const std::size_t shared_bytes =
        tile.frames * tile.rows * (tile.columns | 1U) * traits(format).bytes;
    plan.passes.push_back({ { "transpose.h",
                              instance("transpose", { traits(format).name, tile_type }),
                              threads,
                              resident_blocks,
                              shared_bytes },
                            tiles_per_frame,
                            tile.frames });
    return plan;
}

} // namespace

vector_plan plan_vector(const reorder_request& request)
{
    using std::to_string;
    const auto format = complex_format(request.precision);
    const std::size_t size = request.rows * request.columns;
    const tile_shape full = full_tile(format);

    if (request.op == reorder_op::transpose) {
        const tile_shape tile = fit_tile(full, request.rows, request.columns);
        return plan_tiled(request,
                          tile,
                          instance("matrix_tile",
                                   { to_string(tile.frames),
                                     to_string(tile.rows),
                                     to_string(tile.columns) }),
                          divide_up(request.rows, tile.rows) *
                              divide_up(request.columns, tile.columns));
    }
    const bool bitwise = request.op == reorder_op::bit_reverse;
    if (bitwise && size >= full.rows * full.columns) {
        return plan_tiled(request,
                          full,
                          instance("bit_reversal_tile",
                                   { to_string(floor_log2(full.rows)),
                                     to_string(floor_log2(full.columns)) }),
                          size / (full.rows * full.columns));
    }
    return plan_operation(
        "reverse", { bitwise ? "true" : "false" }, size, format, format);
}

} // namespace gr::gpufft::plan
