// SPDX-License-Identifier: GPL-3.0-or-later
// Every method, geometry and stage of the FFT kernels, against the CPU engine in f64.

#include "engine/gpu/executor.h"
#include "plan/request/formats.h"
#include "support/devices.h"
#include "support/engine_runs.h"
#include "support/kernel_cases.h"

#include <cppunit/extensions/HelperMacros.h>

#include <random>

namespace gr::gpufft::test {

namespace {

/// Not a multiple of any tile, so that the last block is ragged.
constexpr std::size_t frames = 3;

/// Runs all frames at once, and again one at a time: the bits must agree.
numbers run_both_ways(device::device& gpu,
                      device::stream& stream,
                      const plan::program& program,
                      const port_data& data)
{
    const auto processor = engine::make_executor(gpu, stream, program);
    const auto run = [&](std::size_t at_once) {
        return with_ports(&gpu, &stream, data, [&](engine::chunk work) {
            work.frames = at_once;
            for (std::size_t done = 0; done < frames; done += at_once) {
                processor->run(work);
                work = advanced(work, input_bytes(program), output_bytes(program));
            }
        });
    };
    const numbers together = run(frames);
    CPPUNIT_ASSERT_MESSAGE("the bits depend on the chunk", together == run(1));
    return together;
}

numbers run_on_cpu(const plan::request& request, port_data data, std::size_t count)
{
    data.is_double = true;
    const auto cpu = engine::make_cpu_engine();
    return with_ports(nullptr, nullptr, data, [&](engine::chunk work) {
        work.frames = count;
        cpu->make(request)->run(work);
    });
}

template <class Request>
double check_frames(device::device& gpu,
                    plan::route_planner& routes,
                    Request request,
                    std::size_t inputs,
                    std::size_t outputs)
{
    const auto stream = gpu.make_stream();
    const plan::program program = program_for(routes, request);
    port_data data{ request.precision == precision::f64, {}, outputs };
    const std::size_t number = data.is_double ? 8 : 4;
    for (unsigned port = 0; port < inputs; ++port) {
        data.inputs.push_back(
            random_numbers(frames * input_bytes(program) / number, port, data.is_double));
    }
    data.output_numbers = frames * output_bytes(program) / number;
    const numbers found = run_both_ways(gpu, *stream, program, data);
    request.precision = precision::f64;
    return relative_error(found, run_on_cpu(request, data, frames)) /
           error_bound(input_bytes(program) / number / 2, data.is_double);
}

double check_filter(device::device& gpu,
                    plan::route_planner& routes,
                    const plan::filter_request& request)
{
    const plan::program program = plan_filter(routes, request);
    const std::size_t count = 2 * program.frames_per_unit + 17;
    const std::size_t taps = request.taps.size();
    const std::size_t parts = plan::traits(request.format).is_complex ? 2 : 1;
    const numbers input =
        random_numbers(parts * ((count - 1) * request.decimation + taps), 1, false);

    numbers exact;
    for (std::size_t i = 0; i < count; ++i) {
        std::complex<double> sum;
        for (std::size_t j = 0; j < taps; ++j) {
            const double* sample =
                &input[parts * (i * request.decimation + taps - 1 - j)];
            sum += request.taps[j] * std::complex(sample[0], parts == 2 ? sample[1] : 0);
        }
        exact.push_back(sum.real());
        exact.resize(exact.size() + parts - 1, sum.imag());
    }
    const auto stream = gpu.make_stream();
    const auto processor = engine::make_executor(gpu, *stream, program);
    const numbers found = with_ports(&gpu,
                                     stream.get(),
                                     { false, { input }, 1, exact.size() },
                                     [&](engine::chunk work) {
                                         work.frames = count;
                                         processor->run(work);
                                     });
    return relative_error(found, exact) / error_bound(taps, false);
}

double check(device::device& gpu, const kernel_case<plan::request>& given)
{
    const plan::cost_model model(limits_for(gpu.limits(), given.cramped));
    plan::route_planner routes(model);
    if (const auto* request = std::get_if<plan::transform_request>(&given.request)) {
        const std::size_t ports = request->layout == layout::split ? 2 : 1;
        return check_frames(gpu, routes, *request, ports, ports);
    }
    if (const auto* request = std::get_if<plan::convolution_request>(&given.request)) {
        return check_frames(gpu, routes, *request, request->reference.empty() ? 2 : 1, 1);
    }
    return check_filter(gpu, routes, std::get<plan::filter_request>(given.request));
}

/// With enough frames that the first pieces are finished before the last are begun.
double check_chain(device::device& gpu, const std::vector<std::size_t>& shape)
{
    device::limits limits = gpu.limits();
    limits.cluster_blocks = 1;
    const plan::cost_model model(limits);
    plan::route_planner routes(model);
    auto request = transform_of(shape, plan::transform_kind::complex);
    const plan::program program = plan_transform(routes, request);
    CPPUNIT_ASSERT(program.launches.size() == 1 || gpu.name().rfind("emulator", 0) != 0);
    // A chain's intermediates take an eighth of the cache, and its lag two such shares.
    const std::size_t count = limits.cache_bytes * 2 / 8 / input_bytes(program) + 5;
    const std::size_t total = count * input_bytes(program) / sizeof(float);
    const port_data data{ false, { random_numbers(total, 4, false) }, 1, total };

    const auto stream = gpu.make_stream();
    const auto processor = engine::make_executor(gpu, *stream, program);
    const numbers found = with_ports(&gpu, stream.get(), data, [&](engine::chunk work) {
        work.frames = count;
        processor->run(work);
    });
    request.precision = precision::f64;
    return relative_error(found, run_on_cpu(request, data, count)) /
           error_bound(input_bytes(program) / 8, false);
}

/// Feeds the averager in random pieces of at most 'longest' frames.
void feed(engine::processor& averager,
          const plan::spectrum_request& request,
          const engine::chunk& ports,
          std::size_t total,
          std::size_t longest)
{
    const std::size_t row =
        request.bins() * (request.precision == precision::f64 ? 8 : 4);
    std::mt19937 generator(longest);
    for (std::size_t done = 0; done < total;) {
        engine::chunk work =
            advanced(ports,
                     done * request.hop * plan::traits(request.input).bytes,
                     done / request.average * row);
        work.frames = std::min(total - done, 1 + generator() % longest);
        averager.run(work);
        done += work.frames;
    }
}

double check(device::device& gpu, const kernel_case<plan::spectrum_request>& given)
{
    plan::spectrum_request request = given.request;
    const plan::format_traits& format = plan::traits(request.input);
    const std::size_t total = 4 * request.average + 2;
    const std::size_t samples = total * request.hop + request.window.size();
    port_data data{ format.is_double,
                    { random_numbers(samples * (format.is_complex ? 2 : 1), 2, false) },
                    request.detectors.size(),
                    4 * request.bins() };

    const plan::cost_model model(limits_for(gpu.limits(), given.cramped));
    const auto stream = gpu.make_stream();
    plan::route_planner routes(model);
    const auto averager =
        engine::make_executor(gpu, *stream, plan_spectrum(routes, request));
    const auto run = [&](std::size_t longest) {
        averager->reset();
        return with_ports(&gpu, stream.get(), data, [&](const engine::chunk& ports) {
            feed(*averager, request, ports, total, longest);
        });
    };
    const numbers found = run(1 << 20);
    for (const std::size_t longest : { 2, 50 }) {
        CPPUNIT_ASSERT_MESSAGE("the bits depend on the cuts", found == run(longest));
    }

    data.is_double = true;
    request.input = format.is_complex ? sample_format::cf64 : sample_format::rf64;
    request.precision = precision::f64;
    const auto cpu = engine::make_cpu_engine();
    const numbers exact = with_ports(nullptr, nullptr, data, [&](const auto& ports) {
        feed(*cpu->make(request), request, ports, total, total);
    });
    return relative_error(found, exact) / error_bound(request.size, format.is_double);
}

template <class Cases>
void check_on_every_device(const Cases& all)
{
    std::vector<std::pair<std::string, std::function<double()>>> cases;
    for (const auto& gpu : devices_of_both_vendors()) {
        for (const auto& given : all) {
            cases.emplace_back(given.name + " on " + gpu->name(),
                               [gpu, given] { return check(*gpu, given); });
        }
    }
    check_all(cases);
}

} // namespace

class qa_kernel_stages : public CppUnit::TestCase
{
    CPPUNIT_TEST_SUITE(qa_kernel_stages);
    CPPUNIT_TEST(frames_agree_with_the_cpu);
    CPPUNIT_TEST(spectra_agree_with_the_cpu_however_they_are_cut);
    CPPUNIT_TEST(real_samples_may_start_on_an_odd_address);
    CPPUNIT_TEST(chained_passes_keep_order_over_many_pieces);
    CPPUNIT_TEST_SUITE_END();

    static void frames_agree_with_the_cpu() { check_on_every_device(frame_cases()); }

    static void spectra_agree_with_the_cpu_however_they_are_cut()
    {
        check_on_every_device(spectrum_cases());
    }

    static void chained_passes_keep_order_over_many_pieces()
    {
        std::vector<std::pair<std::string, std::function<double()>>> cases;
        for (const auto& gpu : gpu_devices()) {
            for (const auto& shape : std::vector<std::vector<std::size_t>>{
                     { 32768 }, { 18013 }, { 256, 256 } }) {
                cases.emplace_back(std::to_string(shape[0]) + " on " + gpu->name(),
                                   [gpu, shape] { return check_chain(*gpu, shape); });
            }
        }
        check_all(cases);
    }

    static void real_samples_may_start_on_an_odd_address()
    {
        using kind = plan::transform_kind;
        for (const auto& gpu : gpu_devices()) {
            const plan::cost_model model(gpu->limits());
            plan::route_planner routes(model);
            const auto stream = gpu->make_stream();
            for (const kind which : { kind::real_to_half, kind::half_to_real }) {
                const auto program = plan_transform(routes, transform_of({ 16 }, which));
                const auto processor = engine::make_executor(*gpu, *stream, program);
                // One spare number lets the real side, and it alone, start late.
                const auto run = [&](std::size_t offset) {
                    const bool real_in = which == kind::real_to_half;
                    port_data data{ false, { numbers(real_in ? offset : 0) }, 1, 19 };
                    const numbers input = random_numbers(18, 3, false);
                    data.inputs[0].insert(
                        data.inputs[0].end(), input.begin(), input.end());
                    const std::size_t late = real_in ? 0 : offset;
                    const numbers all = with_ports(
                        gpu.get(), stream.get(), data, [&](engine::chunk work) {
                            work.frames = 1;
                            processor->run(advanced(work, 4 * (offset - late), 4 * late));
                        });
                    return numbers(&all[late], &all[late + output_bytes(program) / 4]);
                };
                CPPUNIT_ASSERT(run(0) == run(1));
            }
        }
    }
};

CPPUNIT_TEST_SUITE_REGISTRATION(qa_kernel_stages);

} // namespace gr::gpufft::test
