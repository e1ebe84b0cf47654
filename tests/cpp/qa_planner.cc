// SPDX-License-Identifier: GPL-3.0-or-later
// Every size gets a plan that is a factoring of it, and that the device can launch.

#include "device/known_chips.h"
#include "plan/cost/resources.h"
#include "plan/factors.h"
#include "plan/line/shared_layout.h"
#include "plan/programs/planner.h"
#include "plan/request/algorithms.h"
#include "plan/route/cluster.h"
#include "support/engine_runs.h"
#include "support/kernel_cases.h"
#include "support/probes.h"

#include <cppunit/extensions/HelperMacros.h>

#include <numeric>
#include <random>
#include <regex>

namespace gr::gpufft::test {

namespace {

using kind = plan::transform_kind;

template <class List>
std::size_t product(const List& factors)
{
    return std::accumulate(
        factors.begin(), factors.end(), std::size_t{ 1 }, std::multiplies<>());
}

void check_route(plan::route_planner& routes, const plan::axis_job& job)
{
    const std::string name = "size " + std::to_string(job.length);
    const auto way = routes.transform(job);
    CPPUNIT_ASSERT_MESSAGE(name, way.has_value());
    const std::size_t n = job.length;
    const bool long_enough =
        way->method == plan::method::bluestein ? way->length + 2 >= 2 * n
        : way->method == plan::method::rader   ? plan::is_prime(n) && way->length == n - 1
                                               : way->length == n;
    CPPUNIT_ASSERT_MESSAGE(name, long_enough && way->length < 4 * n);
    CPPUNIT_ASSERT_EQUAL_MESSAGE(name, way->length, product(way->split));
    for (std::size_t i = 0; i < way->split.size(); ++i) {
        const plan::line_plan& line = way->passes.at(i).plan;
        const std::size_t factor = way->split[i], padded = product(line.radices);
        CPPUNIT_ASSERT_MESSAGE(
            name, way->pads(i) ? padded + 2 >= 2 * factor : padded == factor);
        CPPUNIT_ASSERT_MESSAGE(name, line.threads() <= routes.limits().threads_per_block);
        if (way->cluster_blocks > 1) {
            CPPUNIT_ASSERT_MESSAGE(name, line.threads() == way->passes[0].plan.threads());
            CPPUNIT_ASSERT_EQUAL_MESSAGE(
                name, n, way->split[i] * line.lines * way->cluster_blocks);
        }
    }
}

void check_launches(const plan::program& program, const device::limits& limits)
{
    CPPUNIT_ASSERT(!program.launches.empty());
    for (const device::kernel_spec& kernel : program.kernels()) {
        CPPUNIT_ASSERT_MESSAGE(kernel.type, kernel.threads <= limits.threads_per_block);
        CPPUNIT_ASSERT_MESSAGE(kernel.type,
                               kernel.cluster_blocks <= limits.cluster_blocks);
        CPPUNIT_ASSERT_MESSAGE(
            kernel.type, kernel.all_shared_bytes() <= limits.shared_bytes_per_block);
        CPPUNIT_ASSERT_MESSAGE(kernel.type,
                               kernel.threads * kernel.resident_blocks <=
                                   limits.threads_per_processor);
    }
    for (const plan::launch& step : program.launches) {
        CPPUNIT_ASSERT_MESSAGE(step.kernel.type, step.lines_per_unit < (1U << 30));
    }
}

template <class Check>
void for_both_vendors(const Check& check, bool with_small_devices = true)
{
    std::vector devices{ device::nvidia_like_limits(), device::amd_like_limits() };
    if (with_small_devices) {
        devices.push_back({ "sm_61", 32, 20, 1024, 1024, 65536, 48 << 10, 64 << 10, 16 });
        devices.push_back({ "gfx1030", 32, 36, 1024, 2048, 65536, 64 << 10, 64 << 10 });
    }
    for (const auto& limits : devices) {
        const plan::cost_model model(limits);
        plan::route_planner routes(model);
        check(routes);
    }
}

} // namespace

class qa_planner : public CppUnit::TestCase
{
    CPPUNIT_TEST_SUITE(qa_planner);
    CPPUNIT_TEST(every_size_to_65536_has_a_route);
    CPPUNIT_TEST(random_requests_fit_the_device);
    CPPUNIT_TEST(the_extremes_fit_the_device);
    CPPUNIT_TEST(each_algorithm_is_used_when_asked_for);
    CPPUNIT_TEST(small_primes_take_butterflies_and_smooth_ones_rader);
    CPPUNIT_TEST(the_kernel_cases_take_the_routes_that_they_are_named_for);
    CPPUNIT_TEST(a_small_shape_is_one_trip_through_memory);
    CPPUNIT_TEST(a_shape_s_ragged_stores_are_staged);
    CPPUNIT_TEST(short_odd_rows_are_staged_with_no_gaps);
    CPPUNIT_TEST(staging_leaves_an_odd_real_transform_its_zeros);
    CPPUNIT_TEST(a_large_prime_is_not_loaded_straight_from_memory);
    CPPUNIT_TEST(borrowed_weights_leave_a_large_first_prime_spare_registers);
    CPPUNIT_TEST(slower_memory_takes_fewer_passes);
    CPPUNIT_TEST(frames_that_crowd_the_cache_are_chained_only_for_slow_memory);
    CPPUNIT_TEST(a_cluster_s_teams_have_an_exchange);
    CPPUNIT_TEST_SUITE_END();

    static void every_size_to_65536_has_a_route()
    {
        for_both_vendors(
            [](plan::route_planner& routes) {
                for (std::size_t size = 1; size <= 65536; ++size) {
                    plan::axis_job job;
                    job.length = size;
                    job.in = job.out = { 8, size };
                    check_route(routes, job);
                }
            },
            false);
    }

    static void random_requests_fit_the_device()
    {
        for_both_vendors([](plan::route_planner& routes) {
            std::mt19937 generator(2);
            for (int trial = 0; trial < 150; ++trial) {
                std::vector<std::size_t> shape;
                double bits_left = 27;
                for (auto rank = 1 + generator() % 3; rank > 0; --rank) {
                    const double bits =
                        std::uniform_real_distribution<>(0, bits_left)(generator);
                    shape.push_back(static_cast<std::size_t>(std::exp2(bits)));
                    bits_left -= bits;
                }
                const auto which = static_cast<kind>(generator() % 3);
                const auto type = static_cast<precision>(generator() % 4);
                check_launches(plan_transform(routes, transform_of(shape, which, type)),
                               routes.limits());
            }
        });
    }

    static void the_extremes_fit_the_device()
    {
        for_both_vendors([](plan::route_planner& routes) {
            const std::size_t most = plan::max_points;
            // The powers of 13, 17 and 31 are the hardest to split evenly.
            for (const std::size_t size :
                 { most, most - 1, most - 2, 125497034UL, 120687845UL, 114516604UL }) {
                auto request = transform_of({ size }, kind::real_to_half, precision::f64);
                if (plan::largest_prime_factor(size) <= plan::max_prime_radix) {
                    request.algorithm = algorithm::mixed;
                }
                check_launches(plan_transform(routes, request), routes.limits());
                request.kind = kind::complex;
                check_launches(plan_transform(routes, request), routes.limits());
                request.algorithm = algorithm::bluestein;
                request.zoom = { 0, 0.1, most };
                check_launches(plan_transform(routes, request), routes.limits());
                const plan::convolution_request convolution{
                    size, {}, false, output::complex, precision::f64
                };
                check_launches(plan_convolution(routes, convolution), routes.limits());
            }
        });
    }

    static void each_algorithm_is_used_when_asked_for()
    {
        for_both_vendors([](plan::route_planner& routes) {
            const auto planned = [&](algorithm wanted, std::size_t size) {
                auto request = transform_of({ size }, kind::complex, precision::f64);
                request.algorithm = wanted;
                const plan::program program = plan_transform(routes, request);
                check_launches(program, routes.limits());
                CPPUNIT_ASSERT_MESSAGE(program.description,
                                       program.description.find(plan::name_of(wanted)) !=
                                           std::string::npos);
                return program;
            };
            for (const auto& [wanted, radix] :
                 { std::pair{ algorithm::radix2, 2 }, { algorithm::radix4, 4 } }) {
                for (std::size_t size = radix; size <= plan::max_points; size *= radix) {
                    for (const auto& kernel : planned(wanted, size).kernels()) {
                        const std::regex other("pass<(?!" + std::to_string(radix) + ",)");
                        CPPUNIT_ASSERT_MESSAGE(kernel.type,
                                               !std::regex_search(kernel.type, other));
                    }
                }
            }
            for (const std::size_t prime : { 2, 3, 83, 1009, 65537, 1000003 }) {
                planned(algorithm::rader, prime);
                planned(algorithm::bluestein, prime - 1);
            }
            planned(algorithm::direct, plan::max_direct_length);
            assert_throws<std::invalid_argument>("a power of four",
                                                 [&] { planned(algorithm::radix4, 32); });
            assert_throws<std::invalid_argument>("a prime",
                                                 [&] { planned(algorithm::rader, 91); });
        });
    }

    /// A new tuning must not quietly take a route out of the kernels' tests.
    static void the_kernel_cases_take_the_routes_that_they_are_named_for()
    {
        for (const auto& given : frame_cases()) {
            const plan::cost_model model(
                limits_for(device::nvidia_like_limits(), given.cramped));
            plan::route_planner routes(model);
            const std::string found = program_for(routes, given.request).description;
            const bool is_joined = std::regex_search(found, std::regex("x[0-9]+ points"));
            CPPUNIT_ASSERT_MESSAGE(given.name + ": " + found,
                                   is_joined ||
                                       given.name.find("joined") == std::string::npos);
            for (const auto& [named, planned] : { std::pair{ "rader", "rader" },
                                                  { "bluestein", "bluestein" },
                                                  { "cluster", "cluster" },
                                                  { "large prime", "radices 53" },
                                                  { "radix 50", "radices 50" },
                                                  { "large real prime", "47" },
                                                  { "rough", "by bluestein with" },
                                                  { "of nine", "of 9 blocks" },
                                                  { "mirrored", " passes" },
                                                  { "long", " passes" } }) {
                CPPUNIT_ASSERT_MESSAGE(given.name + ": " + found,
                                       given.name.find(named) == std::string::npos ||
                                           found.find(planned) != std::string::npos);
            }
        }
        const plan::cost_model model(device::nvidia_like_limits());
        plan::route_planner routes(model);
        for (const auto& given : spectrum_cases()) {
            const auto kernels = plan_spectrum(routes, given.request).kernels();
            CPPUNIT_ASSERT_EQUAL(given.name == "cluster",
                                 kernels.front().cluster_blocks > 1);
        }
    }

    /// Even in the routes that lose to others, as another tuning may let them win.
    static void a_cluster_s_teams_have_an_exchange()
    {
        const plan::cost_model model(device::nvidia_like_limits());
        const plan::line_planner lines(model);
        int passes = 0;
        for (std::size_t size = 30000; size < 50000; size += 2) {
            plan::axis_job job;
            job.length = size;
            job.untangled = true;
            job.in = job.out = { 8, size };
            if (plan::largest_prime_factor(size) > plan::max_prime_radix) {
                continue;
            }
            const plan::route way = cluster_route(lines, job).value_or(plan::route{});
            for (const auto& pass : way.passes) {
                CPPUNIT_ASSERT(pass.plan.radices.size() > 1 || pass.plan.team == 1);
                ++passes;
            }
        }
        CPPUNIT_ASSERT(passes > 100);
    }

    static void a_small_shape_is_one_trip_through_memory()
    {
        for_both_vendors([](plan::route_planner& routes) {
            std::mt19937 generator(3);
            for (int trial = 0; trial < 40; ++trial) {
                std::vector<std::size_t> shape(2 + trial % 2);
                for (std::size_t& length : shape) {
                    length = 2 + generator() % (shape.size() == 2 ? 35 : 12);
                }
                const auto program =
                    plan_transform(routes, transform_of(shape, kind::complex));
                check_launches(program, routes.limits());
                CPPUNIT_ASSERT_MESSAGE(
                    program.description,
                    program.description.find(';') == std::string::npos &&
                        program.description.find("in one pass") != std::string::npos);
            }
        });
    }

    static void a_shape_s_ragged_stores_are_staged()
    {
        const plan::cost_model model(device::nvidia_like_limits());
        plan::route_planner routes(model);
        const auto is_staged = [&](const std::vector<std::size_t>& shape) {
            const auto program =
                plan_transform(routes, transform_of(shape, kind::complex));
            return program.launches.front().choice.plan.staged_out;
        };
        CPPUNIT_ASSERT(is_staged({ 8, 29 }));
        CPPUNIT_ASSERT(is_staged({ 12, 18 }));
        CPPUNIT_ASSERT(!is_staged({ 64, 64 }));
    }

    /// With gaps, each step of a sweep takes a division.
    static void short_odd_rows_are_staged_with_no_gaps()
    {
        for (int length = 3; length < 60; length += 2) {
            for (const bool is_double : { false, true }) {
                plan::line_task task;
                task.length = length;
                task.is_double = is_double;
                const plan::line_plan staged{ { length }, 1, 64, 1, true, true };
                CPPUNIT_ASSERT_EQUAL(length, lay_out_shared(task, staged).pitch);
            }
        }
    }

    static void staging_leaves_an_odd_real_transform_its_zeros()
    {
        const plan::cost_model model(device::nvidia_like_limits());
        plan::route_planner routes(model);
        const auto has = [&](kind which, const char* stage) {
            const auto program = plan_transform(routes, transform_of({ 29 }, which));
            return program.kernels().front().type.find(stage) != std::string::npos;
        };
        CPPUNIT_ASSERT(has(kind::real_to_half, "load_real<from_shared"));
        CPPUNIT_ASSERT(has(kind::half_to_real, "store_real<to_shared"));
        CPPUNIT_ASSERT(!has(kind::complex, "_real<"));
    }

    static void a_large_prime_is_not_loaded_straight_from_memory()
    {
        const plan::cost_model model(device::nvidia_like_limits());
        plan::route_planner routes(model);
        for (const int prime : { 29, 31 }) {
            for (std::size_t rest = 2; rest <= 28; ++rest) {
                const auto program =
                    plan_transform(routes, transform_of({ prime * rest }, kind::complex));
                const plan::line_plan& row = program.launches.front().choice.plan;
                CPPUNIT_ASSERT_MESSAGE(program.description,
                                       row.staged_in || row.radices.front() != prime);
            }
        }
    }

    static void borrowed_weights_leave_a_large_first_prime_spare_registers()
    {
        const plan::cost_model model(
            { "sm_75", 32, 30, 1024, 1024, 65536, 64 << 10, 64 << 10, 16 });
        plan::route_planner routes(model);
        int checked = 0;
        for (const int prime : { 43, 47, 53 }) {
            for (std::size_t rest = 2; rest <= 32; ++rest) {
                const auto program =
                    plan_transform(routes, transform_of({ prime * rest }, kind::complex));
                const plan::line_choice& row = program.launches.front().choice;
                if (row.plan.staged_in || row.plan.radices.front() != prime) {
                    continue;
                }
                const int cap = plan::registers_available(
                    model.limits(), row.plan.threads(), row.plan.resident_blocks);
                CPPUNIT_ASSERT_MESSAGE(program.description,
                                       cap >= registers_needed(row.task, row.plan) + 16);
                ++checked;
            }
        }
        CPPUNIT_ASSERT(checked > 0);
    }

    static void slower_memory_takes_fewer_passes()
    {
        const auto passes = [](double bytes_per_cycle) {
            device::limits limits = device::nvidia_like_limits();
            limits.memory_bytes_per_cycle = bytes_per_cycle;
            const plan::cost_model model(limits);
            plan::route_planner routes(model);
            return plan_transform(routes, transform_of({ 1 << 24 }, kind::complex))
                .launches.size();
        };
        CPPUNIT_ASSERT(passes(4) < passes(40));
    }

    /// As measured on these two cards.
    static void frames_that_crowd_the_cache_are_chained_only_for_slow_memory()
    {
        const device::limits h100 = device::chip_of("sm_90").limits();
        device::limits h200 = h100;
        h200.cache_bytes = 60 << 20;
        h200.memory_bytes_per_cycle *= 1.44;
        const auto is_chained = [](const device::limits& card,
                                   std::size_t size,
                                   precision numbers = precision::f32) {
            const plan::cost_model model(card);
            plan::route_planner routes(model);
            auto request = transform_of({ size }, kind::complex, numbers);
            request.algorithm =
                plan::is_power_of_two(size) ? algorithm::automatic : algorithm::bluestein;
            return plan_transform(routes, request).description.find("chained") !=
                   std::string::npos;
        };
        CPPUNIT_ASSERT(is_chained(h100, 1 << 20));
        CPPUNIT_ASSERT(is_chained(h200, 1 << 19));
        CPPUNIT_ASSERT(is_chained(h200, 32172));
        CPPUNIT_ASSERT(!is_chained(h200, 1 << 20));
        CPPUNIT_ASSERT(!is_chained(h200, 145362));
        CPPUNIT_ASSERT(!is_chained(h200, 65537, precision::f64));
    }

    static void small_primes_take_butterflies_and_smooth_ones_rader()
    {
        const plan::cost_model model(device::nvidia_like_limits());
        plan::route_planner routes(model);
        for (const auto& [size, expected] : { std::pair{ 31, "mixed in one pass" },
                                              { 1023, "mixed in one pass" },
                                              { 64 * 47, "mixed in one pass" },
                                              { 59 * 59, "mixed in 2 passes" },
                                              { 504 * 67, "mixed in 2 passes" },
                                              { 1009, "rader through 1008 in one pass" },
                                              { 509, "bluestein" } }) {
            const std::string found =
                plan_transform(routes, transform_of({ std::size_t(size) }, kind::complex))
                    .description;
            CPPUNIT_ASSERT_MESSAGE(found, found.find(expected) != std::string::npos);
        }
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_planner);

} // namespace gr::gpufft::test
