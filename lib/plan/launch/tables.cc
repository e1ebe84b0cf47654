// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/launch/tables.h"

#include "kernels/twiddle_rows.h"
#include "maths/chirp_z.h"
#include "maths/host_dft.h"
#include "maths/roots.h"
#include "plan/factors.h"
#include "plan/large_vector.h"

#include <algorithm>
#include <cstring>
#include <future>

namespace gr::gpufft::plan {

namespace {

template <class Stored, class Value>
table_bytes stored_as(const std::vector<Value>& values, double factor = 1)
{
    table_bytes bytes = zeros<char>(values.size() * sizeof(Stored));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto entry = static_cast<Stored>(values[i] * factor);
        std::memcpy(&bytes[i * sizeof entry], &entry, sizeof entry);
    }
    return bytes;
}

region_ptr recipe(std::size_t bytes,
                  std::function<table_bytes(const settings&)> contents,
                  const std::string& setting = {})
{
    return std::make_shared<region>(
        region{ region::kind::table, 0, bytes, {}, std::move(contents), setting });
}

/// In-place passes leave bin k1 + L1 k2 + L1 L2 k3 at [k1][k2][k3].
complex_vector in_split_order(const complex_vector& bins, table_maker::split_list split)
{
    split.resize(3, 1);
    complex_vector ordered;
    ordered.reserve(bins.size());
    for (std::size_t k1 = 0; k1 < split[0]; ++k1) {
        for (std::size_t k2 = 0; k2 < split[1]; ++k2) {
            for (std::size_t k3 = 0; k3 < split[2]; ++k3) {
                ordered.push_back(bins[k1 + split[0] * (k2 + split[1] * k3)]);
            }
        }
    }
    return ordered;
}

complex_vector
spectrum_of(complex_vector filter, const table_maker::split_list& split, bool is_double)
{
    const std::size_t length = product(split);
    filter.resize(length);
    maths::host_dft(filter, is_double);
    for (auto& bin : filter) {
        bin /= static_cast<double>(length);
    }
    return split.size() == 1 ? filter : in_split_order(filter, split);
}

/// g^n, or g^-n, for n below prime - 1.
std::vector<int> generator_powers(std::size_t prime, bool negative)
{
    const std::size_t generator = primitive_root(prime);
    std::vector<int> powers(prime - 1, 1);
    for (std::size_t n = 1; n < powers.size(); ++n) {
        powers[n] = static_cast<int>(powers[n - 1] * generator % prime);
    }
    if (negative) {
        std::reverse(powers.begin() + 1, powers.end());
    }
    return powers;
}

} // namespace

complex_vector extend_periodically(complex_vector period, std::size_t padded)
{
    const std::size_t length = period.size();
    period.resize(padded);
    if (padded != length) {
        std::copy_n(period.data() + 1, length - 1, period.data() + padded - (length - 1));
    }
    return period;
}

region_ptr table_maker::of_complex(std::size_t count,
                                   complex_recipe values,
                                   const std::string& setting) const
{
    return recipe(
        count * (d_is_double ? 16 : 8),
        [is_double = d_is_double, values = std::move(values)](const settings& live) {
            return is_double ? stored_as<std::complex<double>>(values(live))
                             : stored_as<std::complex<float>>(values(live));
        },
        setting);
}

region_ptr
table_maker::window(const std::string& setting, std::size_t length, double factor) const
{
    return recipe(
        length * (d_is_double ? 8 : 4),
        [=, is_double = d_is_double](const settings& live) {
            const std::vector<double>& weights = live.reals(setting).all();
            return is_double ? stored_as<double>(weights, factor)
                             : stored_as<float>(weights, factor);
        },
        setting);
}

region_ptr table_maker::window_by_fours(const std::string& setting,
                                        std::size_t length,
                                        double factor,
                                        std::size_t stride)
{
    return recipe(
        length * sizeof(float),
        [=](const settings& live) {
            const std::vector<double>& weights = live.reals(setting).all();
            std::vector<double> ordered(length);
            for (std::size_t n = 0; n < length; ++n) {
                const std::size_t r = n / stride;
                ordered[(r / 4 * stride + n % stride) * 4 + r % 4] = weights[n];
            }
            return stored_as<float>(ordered, factor);
        },
        setting);
}

region_ptr
table_maker::roots(std::size_t count, std::size_t step, std::size_t order) const
{
    return step_twiddles(1, 1, step, count, order);
}

region_ptr table_maker::step_twiddles(std::size_t first,
                                      std::size_t rows,
                                      std::size_t step,
                                      std::size_t columns,
                                      std::size_t order) const
{
    return of_complex(rows * columns, [=](const settings&) {
        complex_vector values;
        values.reserve(rows * columns);
        for (std::size_t row = first; row < first + rows; ++row) {
            for (std::size_t column = 0; column < columns; ++column) {
                values.push_back(
                    maths::root_of_unity(row * step * column % order, order));
            }
        }
        return values;
    });
}

region_ptr table_maker::pass_twiddles(const line_task& task,
                                      const std::vector<int>& radices) const
{
    std::vector<std::pair<int, std::size_t>> passes; // A radix, and its table's columns.
    std::size_t count = 0;
    int done = 1;
    for (const int radix : radices) {
        if (const std::size_t columns = done / task.inner_at(done); columns > 1) {
            passes.emplace_back(radix, columns);
            count += kernels::twiddle_rows(radix) * columns;
        }
        done *= radix;
    }
    if (count == 0) {
        return nullptr;
    }
    return of_complex(count, [passes](const settings&) {
        complex_vector values;
        for (const auto& [radix, columns] : passes) {
            const int step = kernels::twiddle_step(radix);
            for (int power = 1; power < radix; power += power < step ? 1 : step) {
                for (std::size_t k = 0; k < columns; ++k) {
                    values.push_back(maths::root_of_unity(power * k, columns * radix));
                }
            }
        }
        return values;
    });
}

region_ptr table_maker::filter(complex_recipe in_time,
                               const split_list& split,
                               const std::string& setting) const
{
    return of_complex(
        product(split),
        [split, is_double = d_is_double, in_time = std::move(in_time)](
            const settings& live) {
            return spectrum_of(in_time(live), split, is_double);
        },
        setting);
}

region_ptr table_maker::filter_rows(complex_recipe in_time,
                                    std::size_t rows,
                                    std::size_t length,
                                    const std::string& setting) const
{
    const auto spectra =
        [=, is_double = d_is_double, in_time = std::move(in_time)](const settings& live) {
            complex_vector all = in_time(live);
            for (auto* row = all.data(); row != all.data() + all.size(); row += length) {
                const complex_vector bins =
                    spectrum_of({ row, row + length }, { length }, is_double);
                std::copy(bins.begin(), bins.end(), row);
            }
            return all;
        };
    return of_complex(rows * length, spectra, setting);
}

convolution_tables table_maker::bluestein(std::size_t size, const split_list& split) const
{
    // Computed when the first of the two tables is made.
    const auto chirps =
        std::async(std::launch::deferred, maths::dft_chirps, size, product(split))
            .share();
    const region_ptr chirp =
        of_complex(size, [chirps](const settings&) { return chirps.get().before; });
    return { chirp,
             filter([chirps](const settings&) { return chirps.get().filter; }, split),
             chirp };
}

/// One table, so that a new band computes its chirps once.
convolution_tables
table_maker::zoom(std::size_t size, std::size_t points, const split_list& split) const
{
    constexpr std::size_t aligned = 32;
    const std::size_t before = round_up(product(split), aligned);
    const std::size_t after = before + round_up(size, aligned);
    const auto entries = [=, is_double = d_is_double](const settings& live) {
        const real_values& band = live.reals("band");
        maths::chirp_z chirps =
            maths::zoom_chirps(size, band[0], band[1], points, product(split));
        complex_vector all = spectrum_of(std::move(chirps.filter), split, is_double);
        all.resize(after + points);
        std::copy_n(chirps.before.data(), size, &all[before]);
        std::copy_n((chirps.after.empty() ? chirps.before : chirps.after).data(),
                    points,
                    &all[after]);
        return all;
    };
    const region_ptr all = of_complex(after + points, entries, "band");
    const std::size_t entry_bytes = d_is_double ? 16 : 8;
    return { { all, before * entry_bytes }, all, { all, after * entry_bytes } };
}

convolution_tables table_maker::rader(std::size_t prime, const split_list& split) const
{
    const auto order = [prime](bool negative) {
        return recipe((prime - 1) * sizeof(int), [=](const settings&) {
            return stored_as<int>(generator_powers(prime, negative));
        });
    };
    const auto in_time = [prime, length = product(split)](const settings&) {
        complex_vector period;
        for (const int power : generator_powers(prime, true)) {
            period.push_back(maths::root_of_unity(power, prime));
        }
        return extend_periodically(std::move(period), length);
    };
    return { order(false), filter(in_time, split), order(true) };
}

} // namespace gr::gpufft::plan
