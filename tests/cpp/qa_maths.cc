// SPDX-License-Identifier: GPL-3.0-or-later
#include "maths/chirp_z.h"
#include "maths/host_dft.h"
#include "maths/roots.h"

#include <boost/math/constants/constants.hpp>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cppunit/extensions/HelperMacros.h>

#include <cmath>
#include <random>

namespace gr::gpufft::maths {

namespace {

using exact = boost::multiprecision::cpp_bin_float_50;
using complex = std::complex<double>;

/// The distance from exp(-2 pi i cycles).
double phase_error(complex value, const exact& cycles)
{
    const auto fraction = static_cast<long double>(cycles - floor(cycles));
    const auto root =
        std::polar(1.0L, -boost::math::long_double_constants::two_pi * fraction);
    return static_cast<double>(std::abs(std::complex<long double>(value) - root));
}

/// What the tables make of sample n in bin k.
complex matrix_entry(const chirp_z& tables, std::size_t n, std::size_t k)
{
    const std::size_t padded = tables.filter.size();
    const auto& after = tables.after.empty() ? tables.before : tables.after;
    return tables.before.at(n) * tables.filter.at((k + padded - n) % padded) *
           after.at(k);
}

} // namespace

class qa_maths : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_maths);
    CPPUNIT_TEST(roots_are_exact_on_the_axes);
    CPPUNIT_TEST(roots_are_right_to_the_last_bit);
    CPPUNIT_TEST(chirps_make_the_dft_at_the_least_padding);
    CPPUNIT_TEST(zoom_phases_stay_exact_in_long_frames);
    CPPUNIT_TEST(host_dft_turns_an_impulse_into_roots);
    CPPUNIT_TEST_SUITE_END();

    static void roots_are_exact_on_the_axes()
    {
        CPPUNIT_ASSERT_EQUAL(complex(1, 0), root_of_unity(0, 12));
        CPPUNIT_ASSERT_EQUAL(complex(0, -1), root_of_unity(3, 12));
        CPPUNIT_ASSERT_EQUAL(complex(-1, 0), root_of_unity(6, 12));
        CPPUNIT_ASSERT_EQUAL(complex(0, 1), root_of_unity(21, 12));
    }

    static void roots_are_right_to_the_last_bit()
    {
        std::mt19937_64 random(1);
        for (int trial = 0; trial < 10000; ++trial) {
            const std::uint64_t k = random();
            const std::uint64_t n = (random() >> trial % 64) | 1;
            CPPUNIT_ASSERT_LESS(1.7e-16, phase_error(root_of_unity(k, n), exact(k) / n));
        }
    }

    static void chirps_make_the_dft_at_the_least_padding()
    {
        for (const std::size_t size : { 1, 2, 3, 8, 1000003 }) {
            const chirp_z tables = dft_chirps(size, 2 * size - 2);
            for (const std::size_t n : { std::size_t{ 0 }, size / 2, size - 1 }) {
                for (const std::size_t k : { std::size_t{ 0 }, size / 3, size - 1 }) {
                    const complex entry = matrix_entry(tables, n, k);
                    CPPUNIT_ASSERT_LESS(5e-16, phase_error(entry, exact(n * k) / size));
                }
            }
        }
    }

    static void zoom_phases_stay_exact_in_long_frames()
    {
        check_zoom(1000003, -0.123, 0.456, 7);
        check_zoom(5, 1e9 + 0.1, -3e-20, 100003);
        check_zoom(1, 0.25, 0.5, 1);
    }

    static void
    check_zoom(std::size_t size, double first, double last, std::size_t points)
    {
        const chirp_z tables = zoom_chirps(size, first, last, points, size + points - 1);
        for (const std::size_t n : { std::size_t{ 0 }, size / 2, size - 1 }) {
            for (const std::size_t k : { std::size_t{ 0 }, points / 3, points - 1 }) {
                const exact frequency = first + k * (exact(last) - first) / points;
                const complex entry = matrix_entry(tables, n, k);
                CPPUNIT_ASSERT_LESS(5e-16, phase_error(entry, frequency * n));
            }
        }
    }

    static void host_dft_turns_an_impulse_into_roots()
    {
        constexpr std::size_t size = 1009;
        for (const bool for_f64 : { false, true }) {
            std::vector<complex> values(size);
            values[3] = 1;
            host_dft(values, for_f64);
            for (std::size_t k = 0; k < size; ++k) {
                CPPUNIT_ASSERT_LESS(for_f64 ? 1e-16 : 4e-15,
                                    phase_error(values[k], exact(3 * k) / size));
            }
        }
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_maths);

} // namespace gr::gpufft::maths
