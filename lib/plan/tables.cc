// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/tables.h"

#include "kernels/arguments.h"
#include "maths/chirp_z.h"
#include "maths/host_dft.h"
#include "maths/roots.h"
#include "plan/factors.h"

#include <algorithm>
#include <cstring>
#include <future>

namespace gr::gpufft::plan {

namespace {

template <class Stored, class Value>
table_bytes stored_as(const std::vector<Value>& values)
{
    table_bytes bytes(values.size() * sizeof(Stored));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto entry = static_cast<Stored>(values[i]);
        std::memcpy(&bytes[i * sizeof entry], &entry, sizeof entry);
    }
    return bytes;
}

table recipe(std::size_t bytes, std::function<table_bytes()> make)
{
    return std::make_shared<table_recipe>(table_recipe{ bytes, std::move(make) });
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

/// g^n, or g^-n, for n below prime - 1.
std::vector<std::size_t> generator_powers(std::size_t prime, bool negative)
{
    const std::size_t generator = primitive_root(prime);
    std::vector<std::size_t> powers(prime - 1, 1);
    for (std::size_t n = 1; n < powers.size(); ++n) {
        powers[n] = powers[n - 1] * generator % prime;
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

table table_maker::of_complex(std::size_t count,
                              std::function<complex_vector()> values) const
{
    return recipe(count * (d_is_double ? 16 : 8),
                  [is_double = d_is_double, values = std::move(values)] {
                      return is_double ? stored_as<std::complex<double>>(values())
                                       : stored_as<std::complex<float>>(values());
                  });
}

table table_maker::window(std::vector<double> weights) const
{
    const std::size_t bytes = weights.size() * (d_is_double ? 8 : 4);
    return recipe(bytes, [is_double = d_is_double, weights = std::move(weights)] {
        return is_double ? stored_as<double>(weights) : stored_as<float>(weights);
    });
}

table table_maker::roots(std::size_t count, std::size_t step, std::size_t order) const
{
    return step_twiddles(1, 1, step, count, order);
}

table table_maker::step_twiddles(std::size_t first,
                                 std::size_t rows,
                                 std::size_t step,
                                 std::size_t columns,
                                 std::size_t order) const
{
    return of_complex(rows * columns, [=] {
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

table table_maker::pass_twiddles(const std::vector<int>& radices) const
{
    std::size_t count = 0;
    std::size_t length = radices.front();
    for (std::size_t i = 1; i < radices.size(); length *= radices[i++]) {
        count += kernels::twiddle_rows(radices[i]) * length;
    }
    return of_complex(count, [radices] {
        complex_vector values;
        std::size_t done = radices.front();
        for (std::size_t i = 1; i < radices.size(); done *= radices[i++]) {
            const int step = kernels::twiddle_step(radices[i]);
            for (int power = 1; power < radices[i]; power += power < step ? 1 : step) {
                for (std::size_t k = 0; k < done; ++k) {
                    values.push_back(maths::root_of_unity(power * k, done * radices[i]));
                }
            }
        }
        return values;
    });
}

table table_maker::filter(std::function<complex_vector()> in_time,
                          const split_list& split) const
{
    const std::size_t length = product(split);
    return of_complex(
        length, [length, split, is_double = d_is_double, in_time = std::move(in_time)] {
            complex_vector bins = in_time();
            bins.resize(length);
            maths::host_dft(bins, is_double);
            for (auto& bin : bins) {
                bin /= static_cast<double>(length);
            }
            return split.size() == 1 ? bins : in_split_order(bins, split);
        });
}

convolution_tables table_maker::bluestein(std::size_t size,
                                          const std::optional<zoom_band>& zoom,
                                          const split_list& split) const
{
    const std::size_t length = product(split);
    // Computed when the first of the three tables is made.
    const auto chirps =
        std::async(std::launch::deferred, [=] {
            return zoom ? maths::zoom_chirps(
                              size, zoom->first, zoom->last, zoom->points, length)
                        : maths::dft_chirps(size, length);
        }).share();
    const table before = of_complex(size, [chirps] { return chirps.get().before; });
    return { before,
             filter([chirps] { return chirps.get().filter; }, split),
             zoom ? of_complex(zoom->points,
                               [chirps] {
                                   const maths::chirp_z& all = chirps.get();
                                   return all.after.empty() ? all.before : all.after;
                               })
                  : before };
}

convolution_tables table_maker::rader(std::size_t prime, const split_list& split) const
{
    const auto order = [prime](bool negative) {
        return recipe((prime - 1) * sizeof(int),
                      [=] { return stored_as<int>(generator_powers(prime, negative)); });
    };
    const auto in_time = [prime, length = product(split)] {
        complex_vector period;
        for (const std::size_t power : generator_powers(prime, true)) {
            period.push_back(maths::root_of_unity(power, prime));
        }
        return extend_periodically(std::move(period), length);
    };
    return { order(false), filter(in_time, split), order(true) };
}

} // namespace gr::gpufft::plan
