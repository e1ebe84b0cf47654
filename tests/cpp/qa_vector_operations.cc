// SPDX-License-Identifier: GPL-3.0-or-later
#include "device/registry.h"
#include "engine/gpu/executor.h"
#include "engine/gpu/upload.h"
#include "plan/programs/planner.h"
#include "support/devices.h"
#include "support/skip.h"

#include <cppunit/extensions/HelperMacros.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>

namespace gr::gpufft {
namespace {

using cfloat = std::complex<float>;
using std::size_t;
using std::vector;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T>
bool same_bits(const vector<T>& a, const vector<T>& b)
{
    return a.size() == b.size() &&
           std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

template <class Real>
vector<Real> noise(size_t count, unsigned seed = 1)
{
    std::mt19937 random(seed);
    std::normal_distribution<Real> normal;
    vector<Real> values(count);
    std::generate(values.begin(), values.end(), [&] { return normal(random); });
    return values;
}

/// Values that are all different, so that any misplaced one shows.
vector<cfloat> ramp(size_t count)
{
    vector<cfloat> values(count);
    for (size_t i = 0; i < count; ++i) {
        values[i] = { static_cast<float>(i % 4099), static_cast<float>(i - i % 4099) };
    }
    return values;
}

/// Runs a request, and checks that nothing is written outside the output, and that
/// no bit changes when the pointers lose their alignment and the chunk is cut.
template <class Out, class In>
vector<Out> run(device::device& gpu,
                const plan::program& plan,
                size_t frames,
                const vector<In>& a,
                const vector<In>& b = {})
{
    const auto stream = gpu.make_stream();
    const auto processor = engine::make_executor(gpu, *stream, plan);
    const size_t outputs = frames * plan.framing.outputs[0].bytes() / sizeof(Out);
    const size_t frame_bytes = a.empty() ? 0 : plan.framing.inputs[0].bytes();

    const auto run_from = [&](size_t skew, size_t cut) {
        const auto upload = [&](vector<In> values) {
            values.insert(values.begin(), skew, In{});
            values.emplace_back();
            return engine::upload_table(gpu, values.data(), values.size() * sizeof(In));
        };
        constexpr size_t guard = 16;
        const vector<Out> blank(outputs + skew + 2 * guard, Out{ 77 });
        const auto first = upload(a), second = upload(b);
        const auto target =
            engine::upload_table(gpu, blank.data(), blank.size() * sizeof(Out));
        for (const auto& [from, to] :
             { std::pair{ size_t{ 0 }, cut }, { cut, frames } }) {
            const size_t in = skew + from * frame_bytes / sizeof(In);
            const size_t out =
                guard + skew + from * plan.framing.outputs[0].bytes() / sizeof(Out);
            processor->run(
                { { a.empty() ? nullptr : static_cast<In*>(first->data()) + in,
                    b.empty() ? nullptr : static_cast<In*>(second->data()) + in },
                  { static_cast<Out*>(target->data()) + out },
                  to - from,
                  from });
        }
        vector<Out> all(blank.size());
        stream->download(all.data(), target->data(), all.size() * sizeof(Out));
        stream->synchronize();
        Out* begin = all.data() + guard + skew;
        vector<Out> result(begin, begin + outputs);
        std::fill_n(begin, outputs, blank[0]);
        CPPUNIT_ASSERT_MESSAGE("wrote outside the output", same_bits(all, blank));
        return result;
    };
    auto whole = run_from(0, 0);
    CPPUNIT_ASSERT_MESSAGE("bits depend on the chunk: " + processor->plan(),
                           same_bits(whole, run_from(1, frames / 2)));
    return whole;
}

template <class Out, class In, class Request>
vector<Out> run(device::device& gpu,
                const Request& request,
                size_t frames,
                const vector<In>& a,
                const vector<In>& b = {})
{
    return run<Out>(gpu, plan::plan_vector(request), frames, a, b);
}

template <class Out, class In>
vector<Out>
convert(device::device& gpu, sample_format from, sample_format to, const vector<In>& in)
{
    return run<Out>(gpu, plan::conversion_request{ 1, from, to }, in.size(), in);
}

template <class Real>
vector<Real> math(device::device& gpu,
                  math_op op,
                  size_t size,
                  const vector<Real>& a,
                  const vector<Real>& b = {})
{
    const auto numbers = sizeof(Real) == sizeof(double) ? precision::f64 : precision::f32;
    return run<Real>(
        gpu, plan::math_request{ size, op, 1.5, numbers }, a.size() / size, a, b);
}

void assert_near(long double expected, long double actual, double relative)
{
    const auto wanted = static_cast<double>(expected);
    CPPUNIT_ASSERT_DOUBLES_EQUAL(
        wanted, static_cast<double>(actual), std::abs(wanted) * relative);
}

void products(device::device& gpu)
{
    constexpr size_t size = 37, frames = 71;
    const auto a = ramp(size * frames);
    const vector<cfloat> b(a.rbegin(), a.rend());
    const plan::complex_vector by(b.begin(), b.begin() + size);
    const auto of_inputs =
        run<cfloat>(gpu, plan::product_request{ size, {}, true }, frames, a, b);
    const auto by_table =
        run<cfloat>(gpu, plan::product_request{ size, by, true }, frames, a);
    const auto by_scalar =
        run<cfloat>(gpu, plan::product_request{ size, { by[0] } }, frames, a);
    for (size_t i = 0; i < a.size(); ++i) {
        // Whole numbers below 2^24: the products are exact.
        CPPUNIT_ASSERT_EQUAL(a[i] * std::conj(b[i]), of_inputs[i]);
        CPPUNIT_ASSERT_EQUAL(a[i] * std::conj(b[i % size]), by_table[i]);
        CPPUNIT_ASSERT_EQUAL(a[i] * b[0], by_scalar[i]);
    }
}

void transposes(device::device& gpu)
{
    // Many to a tile, tall, wide, and ragged on both sides.
    for (const auto& [rows, columns, frames] :
         vector<std::array<size_t, 3>>{ { 3, 5, 301 },
                                        { 2500, 2, 3 },
                                        { 3, 1500, 3 },
                                        { 131, 67, 3 },
                                        { 128, 96, 2 } }) {
        const size_t size = rows * columns;
        const auto in = ramp(size * frames);
        const auto out =
            run<cfloat>(gpu,
                        plan::reorder_request{ reorder_op::transpose, rows, columns },
                        frames,
                        in);
        for (size_t i = 0; i < in.size(); ++i) {
            const size_t at = i % size;
            CPPUNIT_ASSERT_EQUAL(in[i], out[i - at + at % columns * rows + at / columns]);
        }
    }
}

void reversals(device::device& gpu)
{
    constexpr size_t frames = 3;
    for (const size_t bits : { 0, 1, 6, 10, 11, 14 }) {
        const size_t size = size_t{ 1 } << bits;
        const auto in = ramp(size * frames);
        const auto out = run<cfloat>(
            gpu, plan::reorder_request{ reorder_op::bit_reverse, 1, size }, frames, in);
        for (size_t i = 0; i < in.size(); ++i) {
            size_t reversed = 0;
            for (size_t bit = 0; bit < bits; ++bit) {
                reversed = 2 * reversed + (i >> bit) % 2;
            }
            CPPUNIT_ASSERT_EQUAL(in[i], out[i - i % size + reversed]);
        }
    }
    constexpr size_t odd = 1009;
    const auto in = ramp(odd * frames);
    const auto out = run<cfloat>(
        gpu, plan::reorder_request{ reorder_op::reverse, 1, odd }, frames, in);
    for (size_t i = 0; i < in.size(); ++i) {
        CPPUNIT_ASSERT_EQUAL(in[i], out[i - i % odd + odd - 1 - i % odd]);
    }
}

void identity_rows(device::device& gpu)
{
    for (const size_t size : { 1, 3, 100 }) {
        constexpr size_t frames = 211;
        const auto out = run<float>(gpu,
                                    plan::identity_request{ size, sample_format::rf32 },
                                    frames,
                                    vector<float>{});
        for (size_t i = 0; i < size * frames; ++i) {
            CPPUNIT_ASSERT_EQUAL(i / size % size == i % size ? 1.F : 0.F, out[i]);
        }
    }
}

void integers_round_and_saturate(device::device& gpu)
{
    constexpr double step = 1. / 32768;
    const vector<double> in{ .5 * step, 1.5 * step, -2.5 * step, 1,
                             -1,        -infinity,  not_a_number };
    CPPUNIT_ASSERT(convert<short>(gpu, sample_format::rf64, sample_format::ri16, in) ==
                   (vector<short>{ 0, 2, -2, 32767, -32768, -32768, 0 }));

    vector<std::uint16_t> every_pair(1 << 16);
    std::iota(every_pair.begin(), every_pair.end(), 0);
    const auto values =
        convert<cfloat>(gpu, sample_format::cu8, sample_format::cf32, every_pair);
    for (size_t byte = 0; byte < 256; ++byte) {
        const auto exact =
            static_cast<float>((static_cast<double>(byte) - 127.5) / 127.5);
        CPPUNIT_ASSERT_EQUAL(cfloat(exact, -1), values[byte]);
    }
    CPPUNIT_ASSERT(
        convert<std::uint16_t>(gpu, sample_format::cf32, sample_format::cu8, values) ==
        every_pair);
}

void halves_round_once(device::device& gpu)
{
    using bits = vector<std::uint16_t>;
    // A tie, then a value that a float would make a tie of, on either side.
    const auto around_ties = [](double half_step) {
        return vector<double>{ 1 + half_step,
                               1 + half_step + 0x1p-40,
                               1 + 3 * half_step,
                               1 + 3 * half_step - 0x1p-40,
                               -1e300,
                               not_a_number };
    };
    auto f16 = convert<std::uint16_t>(
        gpu, sample_format::rf64, sample_format::rf16, around_ties(0x1p-11));
    auto bf16 = convert<std::uint16_t>(
        gpu, sample_format::rf64, sample_format::rbf16, around_ties(0x1p-8));
    CPPUNIT_ASSERT((f16.back() & 0x7fffU) > 0x7c00 && (bf16.back() & 0x7fffU) > 0x7f80);
    f16.pop_back();
    bf16.pop_back();
    CPPUNIT_ASSERT(f16 == (bits{ 0x3c00, 0x3c01, 0x3c02, 0x3c01, 0xfc00 }));
    CPPUNIT_ASSERT(bf16 == (bits{ 0x3f80, 0x3f81, 0x3f82, 0x3f81, 0xff80 }));
}

void functions(device::device& gpu)
{
    const auto a = noise<float>(4999), b = noise<float>(4999, 2);
    const auto powers = math(gpu, math_op::pow, 1, a);
    const auto quotients = math(gpu, math_op::divide, 1, a, b);
    for (size_t i = 0; i < a.size(); ++i) {
        CPPUNIT_ASSERT_EQUAL(a[i] / b[i], quotients[i]);
        if (a[i] < 0) {
            CPPUNIT_ASSERT(std::isnan(powers[i]));
        } else {
            assert_near(std::pow(static_cast<double>(a[i]), 1.5), powers[i], 5e-7);
        }
    }
}

void reductions_are_rounded_once(device::device& gpu)
{
    for (const size_t size : { 1, 3, 100, 5000, 16384, 50001 }) {
        const size_t frames = size < 1000 ? 300 : 3;
        const auto a = noise<float>(size * frames), b = noise<float>(size * frames, 2);
        const auto lengths = math(gpu, math_op::length, size, a);
        const auto dots = math(gpu, math_op::dot, size, a, b);
        const auto units = math(gpu, math_op::normalize, size, a);
        for (size_t frame = 0; frame < frames; ++frame) {
            long double squares = 0, products = 0;
            for (size_t i = frame * size; i < (frame + 1) * size; ++i) {
                squares += static_cast<long double>(a[i]) * a[i];
                products += static_cast<long double>(a[i]) * b[i];
            }
            assert_near(std::sqrt(squares), lengths[frame], 6e-8);
            assert_near(products, dots[frame], 6e-8);
            for (size_t i = frame * size; i < (frame + 1) * size; ++i) {
                assert_near(a[i] / std::sqrt(squares), units[i], 6e-8);
            }
        }
    }
}

void reductions_keep_their_range(device::device& gpu)
{
    CPPUNIT_ASSERT(
        math<float>(gpu, math_op::length, 2, { 0x3p120, 0x4p120, 0x3p-149, 0x4p-149 }) ==
        (vector<float>{ 0x5p120, 0x5p-149 }));
    // 3, 4, 5 in each range of the sum, and across both borders.
    for (const double unit : { 0x1p-1074, 0x1p-452, 1., 0x1.4p448, 0x1.cp1021 }) {
        const vector<double> in{ 3 * unit, -4 * unit, 0, 0, not_a_number, unit };
        const auto lengths = math(gpu, math_op::length, 2, in);
        const auto units = math(gpu, math_op::normalize, 2, in);
        CPPUNIT_ASSERT_EQUAL(5 * unit, lengths[0]);
        CPPUNIT_ASSERT(lengths[1] == 0 && std::isnan(lengths[2]));
        CPPUNIT_ASSERT(units[0] == .6 && units[1] == -.8 && units[2] == 0 &&
                       units[3] == 0);
    }
}

void long_batches_are_sliced(device::device& gpu)
{
    constexpr size_t size = 20000;
    const auto a = noise<float>(size * 5);
    const plan::math_request request{ size, math_op::length };
    auto cropped = plan::plan_vector(request);
    cropped.most_units = 2;
    CPPUNIT_ASSERT(
        same_bits(run<float>(gpu, request, 5, a), run<float>(gpu, cropped, 5, a)));
}

class qa_vector_operations : public CppUnit::TestFixture
{
    CPPUNIT_TEST_SUITE(qa_vector_operations);
    CPPUNIT_TEST(test_products);
    CPPUNIT_TEST(test_transposes);
    CPPUNIT_TEST(test_reversals);
    CPPUNIT_TEST(test_identity);
    CPPUNIT_TEST(test_integers);
    CPPUNIT_TEST(test_halves);
    CPPUNIT_TEST(test_functions);
    CPPUNIT_TEST(test_reduction_accuracy);
    CPPUNIT_TEST(test_reduction_range);
    CPPUNIT_TEST(test_slices);
    CPPUNIT_TEST_SUITE_END();

    static void on_each_gpu(void (*check)(device::device&))
    {
        auto gpus = test::gpu_devices();
        const auto& names = test::device_names();
        if (std::count(names.begin(), names.end(), "emulator") > 0) {
            gpus.push_back(device::select("emulator:2").chosen); // With AMD's limits.
        }
        if (gpus.empty()) {
            test::skip("no GPU, real or emulated, is under test");
        }
        for (const auto& gpu : gpus) {
            check(*gpu);
        }
    }

    void test_products() { on_each_gpu(products); }
    void test_transposes() { on_each_gpu(transposes); }
    void test_reversals() { on_each_gpu(reversals); }
    void test_identity() { on_each_gpu(identity_rows); }
    void test_integers() { on_each_gpu(integers_round_and_saturate); }
    void test_halves() { on_each_gpu(halves_round_once); }
    void test_functions() { on_each_gpu(functions); }
    void test_reduction_accuracy() { on_each_gpu(reductions_are_rounded_once); }
    void test_reduction_range() { on_each_gpu(reductions_keep_their_range); }
    void test_slices() { on_each_gpu(long_batches_are_sliced); }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_vector_operations);

} // namespace
} // namespace gr::gpufft
