// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/requests.h"

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

/// The constant tables that kernels read. A plan holds only recipes, so that planning
/// stays cheap; entries are computed in f64 or better, and rounded once.
namespace gr::gpufft::plan {

using table_bytes = std::vector<char>;

struct table_recipe {
    std::size_t bytes;
    std::function<table_bytes()> make;
};

/// Steps that hold the same pointer share the device's copy.
using table = std::shared_ptr<const table_recipe>;

struct convolution_tables {
    table before; ///< Chirp, or order of the inputs.
    table filter; ///< Its spectrum over the length, in the order that the split leaves.
    table after;  ///< Chirp, or order of the bins.
};

class table_maker
{
public:
    using split_list = std::vector<std::size_t>;

    explicit table_maker(bool is_double) : d_is_double(is_double) {}

    table window(std::vector<double> weights) const;

    /// w^(k * step) for k below count, where w = exp(-2 pi i / order).
    table roots(std::size_t count, std::size_t step, std::size_t order) const;

    /// For kernels::stockham.
    table pass_twiddles(const std::vector<int>& radices) const;

    /// [row][column] = w^((first + row) * step * column), for apply_step_twiddles.
    table step_twiddles(std::size_t first,
                        std::size_t rows,
                        std::size_t step,
                        std::size_t columns,
                        std::size_t order) const;

    convolution_tables bluestein(std::size_t size,
                                 const std::optional<zoom_band>& zoom,
                                 const split_list& split) const;

    convolution_tables rader(std::size_t prime, const split_list& split) const;

    /// From the filter in time, which is padded with zeros to the split's length.
    table filter(std::function<complex_vector()> in_time, const split_list& split) const;

private:
    table of_complex(std::size_t count, std::function<complex_vector()> values) const;

    bool d_is_double;
};

/// Extends one period so that a circular convolution of the padded length gives that of
/// the period's. The padded length is the same, or at least twice it less one.
complex_vector extend_periodically(complex_vector period, std::size_t padded);

} // namespace gr::gpufft::plan
