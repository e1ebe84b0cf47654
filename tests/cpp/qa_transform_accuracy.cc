// SPDX-License-Identifier: GPL-3.0-or-later
// Transforms of every kind of size, against FFTW in a higher precision.

#include "engine/gpu/executor.h"
#include "plan/factors.h"
#include "plan/request/algorithms.h"
#include "support/devices.h"
#include "support/engine_runs.h"
#include "support/skip.h"

#include <cppunit/extensions/HelperMacros.h>
#include <fftw3.h>
#include <gnuradio/fft/fft.h>

#include <random>
#include <set>

namespace gr::gpufft::test {

namespace {

using kind = plan::transform_kind;
using case_list = std::vector<std::pair<std::string, std::function<double()>>>;

template <class Real, class Plan, class Execute, class Destroy>
void transform(std::vector<std::complex<Real>>& values,
               int sign,
               Plan make_plan,
               Execute execute,
               Destroy destroy)
{
    auto* data = reinterpret_cast<Real(*)[2]>(values.data()); // NOLINT(*-c-arrays)
    std::unique_lock planning(gr::fft::planner::mutex());
    const auto plan =
        make_plan(static_cast<int>(values.size()), data, data, sign, FFTW_ESTIMATE);
    planning.unlock();
    execute(plan);
    planning.lock();
    destroy(plan);
}

template <class Real>
void append_exact(numbers& exact, const double* frame, std::size_t size, kind which)
{
    std::vector<std::complex<Real>> values(size);
    for (std::size_t n = 0; n < size; ++n) {
        const std::size_t k = std::min(n, size - n);
        if (which == kind::complex) {
            values[n] = { frame[2 * n], frame[2 * n + 1] };
        } else if (which == kind::real_to_half) {
            values[n] = frame[n];
        } else {
            const int sign = n == 0 || 2 * n == size ? 0 : n == k ? 1 : -1;
            values[n] = { frame[2 * k], sign * frame[2 * k + 1] };
        }
    }
    const int sign = which == kind::half_to_real ? FFTW_BACKWARD : FFTW_FORWARD;
    if constexpr (std::is_same_v<Real, double>) {
        transform(values, sign, fftw_plan_dft_1d, fftw_execute, fftw_destroy_plan);
    } else {
        transform(values, sign, fftwl_plan_dft_1d, fftwl_execute, fftwl_destroy_plan);
    }
    for (std::size_t k = 0; k < (which == kind::real_to_half ? size / 2 + 1 : size);
         ++k) {
        exact.push_back(static_cast<double>(values[k].real()));
        if (which != kind::half_to_real) {
            exact.push_back(static_cast<double>(values[k].imag()));
        }
    }
}

double check(device::device& gpu, std::size_t size, kind which, precision type)
{
    const bool is_double = type == precision::f64;
    const std::size_t number = is_double ? 8 : 4;
    const std::size_t frames = size > (1 << 20) ? 1 : 2 + 4096 / size;
    const plan::cost_model model(gpu.limits());
    plan::route_planner routes(model);
    const auto program = plan_transform(routes, transform_of({ size }, which, type));
    const port_data data{ is_double,
                          { random_numbers(
                              frames * input_bytes(program) / number, size, is_double) },
                          1,
                          frames * output_bytes(program) / number };
    const auto stream = gpu.make_stream();
    const auto processor = engine::make_executor(gpu, *stream, program);
    const numbers found = with_ports(&gpu, stream.get(), data, [&](engine::chunk work) {
        work.frames = frames;
        processor->run(work);
    });
    numbers exact;
    for (std::size_t frame = 0; frame < frames; ++frame) {
        const double* input = &data.inputs[0][frame * input_bytes(program) / number];
        (is_double ? append_exact<long double>
                   : append_exact<double>)(exact, input, size, which);
    }
    return relative_error(found, exact) / error_bound(size, is_double);
}

void add(case_list& cases,
         const std::shared_ptr<device::device>& gpu,
         std::size_t size,
         kind which,
         precision type)
{
    const std::array names{ "fft ", "rfft ", "irfft " };
    cases.emplace_back(names.at(static_cast<std::size_t>(which)) + std::to_string(size) +
                           (type == precision::f64 ? " f64 on " : " f32 on ") +
                           gpu->name(),
                       [=] { return check(*gpu, size, which, type); });
}

/// A few sizes that between them have every radix that the planner uses up to 6000, and
/// in the longest rows.
std::vector<std::size_t> sizes_with_every_radix(const device::limits& limits)
{
    const plan::cost_model model(limits);
    plan::route_planner routes(model);
    std::map<std::size_t, std::set<int>> unseen;
    for (std::size_t size = 2; size <= 25600; size = size == 6000 ? 18500 : size + 1) {
        if (plan::largest_prime_factor(size) <= plan::max_prime_radix &&
            size * sizeof(std::complex<float>) < limits.shared_bytes_per_block) {
            const auto program =
                plan_transform(routes, transform_of({ size }, kind::complex));
            const auto& radices = program.launches.front().choice.plan.radices;
            unseen[size].insert(radices.begin(), radices.end());
        }
    }
    std::vector<std::size_t> sizes;
    for (;;) {
        const auto [size, radices] =
            *std::max_element(unseen.begin(), unseen.end(), [](auto& a, auto& b) {
                return a.second.size() < b.second.size();
            });
        if (radices.empty()) {
            return sizes;
        }
        sizes.push_back(size);
        for (auto& entry : unseen) {
            for (const int radix : radices) {
                entry.second.erase(radix);
            }
        }
    }
}

void on_real_gpus(
    const std::function<void(case_list&, std::shared_ptr<device::device>)>& fill)
{
    case_list cases;
    for (const auto& gpu : gpu_devices()) {
        if (gpu->name().rfind("gpu", 0) == 0) {
            fill(cases, gpu);
        }
    }
    if (cases.empty()) {
        skip("these sizes need a real GPU");
        return;
    }
    check_all(cases);
}

void check_huge(std::size_t size, precision type)
{
    on_real_gpus([&](case_list& cases, const auto& gpu) {
        add(cases, gpu, size, kind::complex, type);
    });
}

} // namespace

class qa_transform_accuracy : public CppUnit::TestCase
{
    CPPUNIT_TEST_SUITE(qa_transform_accuracy);
    CPPUNIT_TEST(every_radix_and_route);
    CPPUNIT_TEST(hundreds_of_sizes);
    CPPUNIT_TEST(largest_size_in_f32);
    CPPUNIT_TEST(largest_size_in_f64);
    CPPUNIT_TEST(huge_prime_in_f32);
    CPPUNIT_TEST(huge_prime_in_f64);
    CPPUNIT_TEST_SUITE_END();

    static constexpr std::size_t huge_prime = (1 << 24) + 43;

    static void every_radix_and_route()
    {
        case_list cases;
        for (const auto& gpu : devices_of_both_vendors()) {
            for (const std::size_t size : sizes_with_every_radix(gpu->limits())) {
                add(cases, gpu, size, kind::complex, precision::f32);
            }
            for (const std::size_t size : { 1009, 2039, 10007, 16384, 65536 }) {
                add(cases, gpu, size, kind::complex, precision::f32);
            }
            for (const std::size_t size : { 509, 1023, 16384 }) {
                add(cases, gpu, size, kind::complex, precision::f64);
            }
        }
        check_all(cases);
    }

    static void hundreds_of_sizes()
    {
        std::set<std::size_t> sizes{ 1,       2,       3,       4,       16,     64,
                                     100,     127,     139,     251,     256,    509,
                                     600,     839,     1000,    1009,    1023,   1024,
                                     1200,    1536,    2039,    2046,    2048,   3000,
                                     3276,    4092,    4093,    4096,    6000,   8191,
                                     8192,    10000,   10007,   12288,   16368,  16384,
                                     32768,   65536,   65537,   100000,  262144, 1000000,
                                     1000003, 1048576, 4194304, 16777216 };
        // Log-uniform; every other one is moved up to a size with small factors.
        std::mt19937 generator(1);
        std::uniform_real_distribution<double> exponent(2, 19);
        while (sizes.size() < 320) {
            auto size = static_cast<std::size_t>(std::exp2(exponent(generator)));
            while (sizes.size() % 2 == 0 &&
                   plan::largest_prime_factor(size) > plan::max_prime_radix) {
                ++size;
            }
            sizes.insert(size);
        }
        on_real_gpus([&](case_list& cases, const auto& gpu) {
            for (auto size = sizes.rbegin(); size != sizes.rend(); ++size) {
                add(cases, gpu, *size, kind::complex, precision::f32);
                const auto which = static_cast<kind>(generator() % 3);
                const bool f64 = which == kind::complex || generator() % 2 == 0;
                add(cases, gpu, *size, which, f64 ? precision::f64 : precision::f32);
            }
        });
    }

    static void largest_size_in_f32() { check_huge(plan::max_points, precision::f32); }
    static void largest_size_in_f64() { check_huge(plan::max_points, precision::f64); }
    static void huge_prime_in_f32() { check_huge(huge_prime, precision::f32); }
    static void huge_prime_in_f64() { check_huge(huge_prime, precision::f64); }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_transform_accuracy);

} // namespace gr::gpufft::test
