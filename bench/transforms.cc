// SPDX-License-Identifier: GPL-3.0-or-later
#include "measurements.h"
#include "noise.h"
#include "plan/algorithms.h"
#include "reference.h"
#include "workbench.h"

#include <algorithm>
#include <type_traits>

namespace gr::gpufft::bench {
namespace {

using plan::transform_kind;

algorithm algorithm_named(const std::string& name)
{
    for (int i = 0; i <= static_cast<int>(algorithm::bluestein); ++i) {
        if (name == plan::name_of(static_cast<algorithm>(i))) {
            return static_cast<algorithm>(i);
        }
    }
    throw std::invalid_argument("there is no algorithm \"" + name + "\"");
}

plan::transform_request request_of(const job& task)
{
    plan::transform_request request;
    request.shape = task.shape();
    request.algorithm = algorithm_named(task.text("algorithm", "auto"));
    for (std::size_t axis = 0; axis < request.shape.size(); ++axis) {
        plan::require_capable(request.algorithm, request.shape[axis]);
        request.axes.push_back({ axis, {}, false });
    }
    if (task.work() == "r2c") {
        request.kind = transform_kind::real_to_half;
    } else if (task.work() == "c2r") {
        request.kind = transform_kind::half_to_real;
        request.inverse = true;
    } else if (task.work() == "c2c64") {
        request.precision = precision::f64;
    }
    if (request.kind != transform_kind::complex && request.shape.size() > 1) {
        throw std::invalid_argument("real transforms are measured in one dimension");
    }
    return request;
}

/// One transform of a buffer full of noise, by us and by cuFFT.
template <class Real>
class transform_trial
{
public:
    transform_trial(const job& task, workbench& bench)
        : d_bench(bench), d_request(request_of(task)), d_size(task.size())
    {
        const std::size_t half = 2 * (d_size / 2 + 1);
        d_in_numbers = from_half() ? half : (to_half() ? d_size : 2 * d_size);
        d_out_numbers = to_half() ? half : (from_half() ? d_size : 2 * d_size);
        const std::size_t frame_bytes =
            std::max(d_in_numbers, d_out_numbers) * sizeof(Real);
        d_frames = bench.bytes / frame_bytes;
        if (d_frames == 0) {
            throw std::invalid_argument("a frame is larger than the benchmark's buffers");
        }
        // Its time per sample grows with the size, and memory is not what it waits for.
        if (d_request.algorithm == algorithm::direct) {
            d_frames = std::max<std::size_t>(
                d_frames / std::max<std::size_t>(d_size / 64, 1), 1);
        }
        // Enough numbers for an error that is steady to a per cent.
        const std::size_t checked = std::clamp<std::size_t>(8192 / d_size, 1, d_frames);
        d_expected.push_back(expect(d_frames - checked, checked));
        if (d_size <= 65536) {
            d_expected.push_back(expect(0, checked));
        }

        d_ours = bench.engine->make(d_request);
        if (from_half()) {
            auto plan = plan::plan_elementwise("benchmark.h",
                                               "benchmark::valid_half_spectrum",
                                               half / 2,
                                               sample_format::cf32,
                                               sample_format::cf32);
            plan.arguments.columns = static_cast<unsigned>(d_size);
            d_make_valid = bench.make_own(plan);
        }
        try {
            d_cufft = bench.cufft ? bench.cufft->plan(d_request, d_frames) : nullptr;
            d_why_no_cufft = bench.why_no_cufft;
        } catch (const std::runtime_error& error) {
            d_why_no_cufft = error.what();
        }
    }

    void measure(row& results)
    {
        auto& bench = d_bench;
        const auto moved =
            static_cast<double>((d_in_numbers + d_out_numbers) * sizeof(Real));
        results.add("plan", d_ours->plan());
        results.add("copy", bench.copy_rate() * static_cast<double>(d_size) / moved);

        const void* input = (is_double ? bench.noise_f64 : bench.noise_f32)->data();
        void* output = bench.output->data();
        if (d_make_valid) {
            d_make_valid->run({ { input }, { bench.spare->data() }, d_frames });
            input = bench.spare->data();
        }
        const std::size_t samples = d_frames * d_size;
        bench.stream->zero(output, bench.bytes);
        results.add_rate("ours", samples, bench.seconds([&] {
            d_ours->run({ { input }, { output }, d_frames });
        }));
        results.add("error", error());
        results.add("bound", is_double ? 2e-15 : (d_size <= 16384 ? 4e-7 : 7e-7));

        if (!d_cufft) {
            results.add("why_no_cufft", d_why_no_cufft);
            return;
        }
        bench.stream->zero(output, bench.bytes);
        results.add_rate(
            "cufft",
            samples,
            d_cufft->seconds(bench.repeats, input, bench.second_spare->data(), output));
        results.add("cufft_error", error());
    }

private:
    static constexpr bool is_double = std::is_same_v<Real, double>;
    using wider = std::conditional_t<is_double, long double, double>;

    struct expected_frames {
        std::size_t first;
        std::vector<wider> numbers;
    };

    bool to_half() const { return d_request.kind == transform_kind::real_to_half; }
    bool from_half() const { return d_request.kind == transform_kind::half_to_real; }

    /// Every kind of input is a complex frame with some symmetry.
    std::complex<wider> input_sample(std::size_t frame, std::size_t index) const
    {
        const auto number = [&](std::size_t i) -> wider {
            return noise<Real>(frame * d_in_numbers + i);
        };
        if (to_half()) {
            return number(index);
        }
        if (from_half() && (index == 0 || 2 * index == d_size)) {
            return number(2 * index);
        }
        if (from_half() && 2 * index > d_size) {
            return { number(2 * (d_size - index)), -number(2 * (d_size - index) + 1) };
        }
        return { number(2 * index), number(2 * index + 1) };
    }

    expected_frames expect(std::size_t first, std::size_t count) const
    {
        std::vector<std::complex<wider>> values;
        values.reserve(count * d_size);
        for (std::size_t frame = first; frame < first + count; ++frame) {
            for (std::size_t i = 0; i < d_size; ++i) {
                values.push_back(input_sample(frame, i));
            }
        }
        reference_dft(values, d_request.shape, d_request.inverse);

        expected_frames expected{ first, {} };
        expected.numbers.reserve(count * d_out_numbers);
        for (std::size_t frame = 0; frame < count; ++frame) {
            const auto* parts = reinterpret_cast<const wider*>(&values[frame * d_size]);
            for (std::size_t i = 0; i < d_out_numbers; ++i) {
                expected.numbers.push_back(parts[from_half() ? 2 * i : i]);
            }
        }
        return expected;
    }

    double error() const
    {
        relative_error error;
        for (const auto& [first, numbers] : d_expected) {
            error.add(d_bench.download<Real>(
                          d_bench.output->data(), first * d_out_numbers, numbers.size()),
                      numbers);
        }
        return error.value();
    }

    workbench& d_bench;
    plan::transform_request d_request;
    std::size_t d_size;
    std::size_t d_in_numbers = 0, d_out_numbers = 0; ///< Real numbers in a frame.
    std::size_t d_frames = 0;
    std::vector<expected_frames> d_expected;
    std::unique_ptr<engine::frame_processor> d_ours, d_make_valid;
    std::unique_ptr<cufft_plan> d_cufft;
    std::string d_why_no_cufft;
};

} // namespace

measurement prepare_transform(const job& task, workbench& bench)
{
    return task.work() == "c2c64" ? measurement_of<transform_trial<double>>(task, bench)
                                  : measurement_of<transform_trial<float>>(task, bench);
}

} // namespace gr::gpufft::bench
