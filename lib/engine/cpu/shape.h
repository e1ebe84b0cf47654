// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace gr::gpufft::engine::cpu {

/// A row-major array, seen as 'matrices' matrices whose columns lie along one axis.
struct axis_view {
    std::size_t matrices = 1;
    std::size_t rows;
    std::size_t columns = 1;

    axis_view(const std::vector<std::size_t>& shape, std::size_t axis) : rows(shape[axis])
    {
        for (std::size_t other = 0; other < shape.size(); ++other) {
            matrices *= other < axis ? shape[other] : 1;
            columns *= other > axis ? shape[other] : 1;
        }
    }

    std::size_t matrix_size() const { return rows * columns; }
    std::size_t size() const { return matrices * matrix_size(); }
};

inline std::size_t size_of(const std::vector<std::size_t>& shape)
{
    return axis_view(shape, 0).size();
}

/// Copies an array so that row 'first' of the axis comes first.
template <typename T>
void rotate_axis(const axis_view& view, std::size_t first, const T* in, T* out)
{
    for (std::size_t matrix = 0; matrix < view.matrices; ++matrix) {
        const T* end = in + view.matrix_size();
        out = std::rotate_copy(in, in + first * view.columns, end, out);
        in = end;
    }
}

/// Multiplies an array by one weight for each row of the axis, and negates the odd rows
/// if 'alternating'.
template <typename T>
void weight_axis(const axis_view& view,
                 const std::vector<double>& weights,
                 bool alternating,
                 T* values)
{
    for (std::size_t matrix = 0; matrix < view.matrices; ++matrix) {
        for (std::size_t row = 0; row < view.rows; ++row) {
            const double weight =
                alternating && row % 2 != 0 ? -weights[row] : weights[row];
            for (std::size_t column = 0; column < view.columns; ++column, ++values) {
                *values = static_cast<T>(*values * weight);
            }
        }
    }
}

} // namespace gr::gpufft::engine::cpu
