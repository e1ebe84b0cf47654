// SPDX-License-Identifier: GPL-3.0-or-later
#include "engine/cpu/numbers.h"
#include "engine/engine.h"
#include "maths/host_dft.h"

#include <cppunit/extensions/HelperMacros.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace gr::gpufft::engine {

namespace {

template <typename Real>
std::vector<Real> noise(std::size_t count)
{
    std::mt19937 random(count);
    std::normal_distribution<Real> normal;
    std::vector<Real> numbers(count);
    std::generate(numbers.begin(), numbers.end(), [&] { return normal(random); });
    return numbers;
}

plan::transform_request line_request(plan::transform_kind kind, std::size_t size)
{
    plan::transform_request request;
    request.kind = kind;
    request.shape = { size };
    request.axes.resize(1);
    request.inverse = kind == plan::transform_kind::half_to_real;
    return request;
}

void run(processor& processor, const void* in, void* out, std::size_t frames)
{
    processor.run({ { in }, { out }, frames });
}

template <typename Real>
double error_of_fft(std::size_t size, bool inverse)
{
    auto request = line_request(plan::transform_kind::complex, size);
    request.inverse = inverse;
    request.precision = std::is_same_v<Real, double> ? precision::f64 : precision::f32;
    const std::vector<Real> in = noise<Real>(2 * size);
    std::vector<std::complex<Real>> out(size);
    const auto cpu = make_cpu_engine();
    run(*cpu->make(request), in.data(), out.data(), 1);

    plan::complex_vector expected(size);
    for (std::size_t n = 0; n < size; ++n) {
        expected[inverse ? (size - n) % size : n] = { in[2 * n], in[2 * n + 1] };
    }
    maths::host_dft(expected, request.precision == precision::f64);
    double error = 0;
    double energy = 0;
    for (std::size_t k = 0; k < size; ++k) {
        error += std::norm(std::complex<double>(out[k]) - expected[k]);
        energy += std::norm(expected[k]);
    }
    return std::sqrt(error / energy);
}

} // namespace

class qa_cpu_engine : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_cpu_engine);
    CPPUNIT_TEST(every_method_meets_the_bounds);
    CPPUNIT_TEST(bits_depend_on_neither_alignment_nor_batch);
    CPPUNIT_TEST(a_filter_reads_only_the_samples_that_it_needs);
    CPPUNIT_TEST(short_floats_round_half_to_even_everywhere);
    CPPUNIT_TEST_SUITE_END();

    static void every_method_meets_the_bounds()
    {
        // Beyond FFTW's reach: nested primes, tiles that are not full, and a long chirp.
        for (const std::size_t size :
             { 1, 31, 37, 2879, 29791, 131072, 177147, 100003 }) {
            const bool inverse = size % 3 == 0;
            const std::string name = std::to_string(size) + " points";
            const double bound = size <= 16384 ? 5e-7 : 7e-7;
            CPPUNIT_ASSERT_MESSAGE(name, error_of_fft<float>(size, inverse) <= bound);
            CPPUNIT_ASSERT_MESSAGE(name, error_of_fft<double>(size, !inverse) <= 2e-15);
        }
    }

    static void bits_depend_on_neither_alignment_nor_batch()
    {
        using kind = plan::transform_kind;
        for (const std::size_t size : { 45, 64, 74 }) {
            const std::size_t half = 2 * (size / 2 + 1);
            check_bits(line_request(kind::complex, size), 2 * size, 2 * size);
            check_bits(line_request(kind::real_to_half, size), size, half);
            check_bits(line_request(kind::half_to_real, size), half, size);
            const plan::complex_vector by(size, { 0.3, -0.7 });
            check_bits(plan::convolution_request{ size, by }, 2 * size, 2 * size);
            check_bits(plan::product_request{ size, by }, 2 * size, 2 * size);
        }
    }

    /// Runs a chunk whole, then frame by frame at each alignment. Counts are of floats.
    static void
    check_bits(const plan::request& request, std::size_t in_count, std::size_t out_count)
    {
        constexpr std::size_t frames = 8;
        const auto cpu = make_cpu_engine();
        const std::vector<float> in = noise<float>(frames * in_count);
        std::vector<float> whole(frames * out_count);
        run(*cpu->make(request), in.data(), whole.data(), frames);

        const auto processor = cpu->make(request);
        for (std::size_t frame = 0; frame < frames; ++frame) {
            std::vector<float> moved_in(frame + in_count);
            std::vector<float> moved_out(frame / 2 + out_count);
            std::copy_n(&in[frame * in_count], in_count, &moved_in[frame]);
            const std::vector<float> before = moved_in;
            float* out = &moved_out[frame / 2];
            run(*processor, &moved_in[frame], out, 1);
            CPPUNIT_ASSERT(std::equal(out, out + out_count, &whole[frame * out_count]));
            CPPUNIT_ASSERT(moved_in == before);
        }
    }

    static void a_filter_reads_only_the_samples_that_it_needs()
    {
        constexpr std::size_t taps = 30;
        constexpr std::size_t decimation = 3;
        const auto cpu = make_cpu_engine();
        const auto filter = cpu->make(plan::filter_request{
            sample_format::rf32, plan::complex_vector(taps, 1.0), decimation });
        for (std::size_t outputs = 1; outputs < 200; ++outputs) {
            std::vector<float> in((outputs - 1) * decimation + taps, 1);
            in.resize(in.size() + 1000, std::numeric_limits<float>::quiet_NaN());
            std::vector<float> out(outputs + 1);
            run(*filter, in.data(), out.data(), outputs);
            for (std::size_t i = 0; i <= outputs; ++i) {
                CPPUNIT_ASSERT_DOUBLES_EQUAL(i < outputs ? taps : 0, out[i], 1e-4);
            }
        }
    }

    static void short_floats_round_half_to_even_everywhere()
    {
        check_rounding<cpu::short_float<10>>(65504);
        check_rounding<cpu::short_float<7>>(0x1.fep127);
    }

    template <typename Number>
    static void check_rounding(double largest)
    {
        const auto value = [](unsigned bits) {
            return Number{ static_cast<std::uint16_t>(bits) }.template value<double>();
        };
        const auto bits_of = [](double real) -> unsigned {
            return Number::nearest(real).stored;
        };
        CPPUNIT_ASSERT_EQUAL(largest, value(Number::infinity - 1));
        for (unsigned bits = 0; bits + 1 < Number::infinity; ++bits) {
            const double tie = (value(bits) + value(bits + 1)) / 2;
            CPPUNIT_ASSERT_EQUAL(bits, bits_of(std::nextafter(tie, 0)));
            CPPUNIT_ASSERT_EQUAL(bits + bits % 2, bits_of(tie));
            CPPUNIT_ASSERT_EQUAL(bits + 1, bits_of(std::nextafter(tie, largest)));
        }
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_cpu_engine);

} // namespace gr::gpufft::engine
