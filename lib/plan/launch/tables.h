// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/cost/line_plan.h"
#include "plan/launch/argument.h"
#include "plan/request/requests.h"

#include <cstddef>
#include <functional>
#include <vector>

/// The constant tables that kernels read. A plan holds only recipes, so that planning
/// stays cheap; entries are computed in f64 or better, and rounded once.
namespace gr::gpufft::plan {

struct convolution_tables {
    argument before; ///< Chirp, or order of the inputs.
    argument
        filter;     ///< Its spectrum over the length, in the order that the split leaves.
    argument after; ///< Chirp, or order of the bins.
};

class table_maker
{
public:
    using split_list = std::vector<std::size_t>;
    using complex_recipe = std::function<complex_vector(const settings&)>;

    explicit table_maker(bool is_double) : d_is_double(is_double) {}

    /// The weights in a setting, times a factor.
    region_ptr
    window(const std::string& setting, std::size_t length, double factor = 1) const;

    /// 'setting' names the one that the values follow, if any.
    region_ptr of_complex(std::size_t count,
                          complex_recipe values,
                          const std::string& setting = {}) const;

    /// Records that kernels read as they are.
    template <class Record>
    static region_ptr
    of_records(std::size_t count,
               std::function<std::vector<Record>(const settings&)> records,
               const std::string& setting)
    {
        const auto contents = [=](const settings& live) {
            table_bytes bytes(count * sizeof(Record));
            std::memcpy(bytes.data(), records(live).data(), bytes.size());
            return bytes;
        };
        return std::make_shared<region>(region{
            region::kind::table, 0, count * sizeof(Record), {}, contents, setting });
    }

    /// The same for kernels::windowed_by_fours.
    static region_ptr window_by_fours(const std::string& setting,
                                      std::size_t length,
                                      double factor,
                                      std::size_t stride);

    /// w^(k * step) for k below count, where w = exp(-2 pi i / order).
    region_ptr roots(std::size_t count, std::size_t step, std::size_t order) const;

    /// For kernels::stockham. Null if no pass has twiddles.
    region_ptr pass_twiddles(const line_task& task,
                             const std::vector<int>& radices) const;

    /// [row][column] = w^((first + row) * step * column), for apply_step_twiddles.
    region_ptr step_twiddles(std::size_t first,
                             std::size_t rows,
                             std::size_t step,
                             std::size_t columns,
                             std::size_t order) const;

    convolution_tables bluestein(std::size_t size, const split_list& split) const;

    /// For the setting "band".
    convolution_tables
    zoom(std::size_t size, std::size_t points, const split_list& split) const;

    convolution_tables rader(std::size_t prime, const split_list& split) const;

    /// From the filter in time, which is padded with zeros to the split's length.
    region_ptr filter(complex_recipe in_time,
                      const split_list& split,
                      const std::string& setting = {}) const;

    /// The same for rows of one length, each in natural order.
    region_ptr filter_rows(complex_recipe in_time,
                           std::size_t rows,
                           std::size_t length,
                           const std::string& setting) const;

private:
    bool d_is_double;
};

/// Extends one period so that a circular convolution of the padded length gives that of
/// the period's. The padded length is the same, or at least twice it less one.
complex_vector extend_periodically(complex_vector period, std::size_t padded);

} // namespace gr::gpufft::plan
