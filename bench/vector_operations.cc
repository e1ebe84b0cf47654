// SPDX-License-Identifier: GPL-3.0-or-later
#include "measurements.h"
#include "noise.h"
#include "plan/formats.h"
#include "reference.h"
#include "workbench.h"

#include <algorithm>

namespace gr::gpufft::bench {
namespace {

struct operation {
    plan::frame_request request;
    sample_format input, output;
    std::size_t inputs = 1;
    bool gives_one_number = false;
};

operation operation_of(const job& task)
{
    using f = sample_format;
    const std::size_t size = task.size(), columns = task.shape().back();
    const auto convert = [&](f from, f to) {
        return operation{ plan::conversion_request{ size, from, to }, from, to };
    };
    const auto reorder = [&](reorder_op op, std::size_t rows) {
        return operation{ plan::reorder_request{ op, rows, size / rows },
                          f::cf32,
                          f::cf32 };
    };
    const auto math = [&](math_op op, std::size_t inputs, bool gives_one_number = false) {
        return operation{
            plan::math_request{ size, op }, f::rf32, f::rf32, inputs, gives_one_number
        };
    };
    if (task.work() == "multiply_by") {
        plan::complex_vector by(size);
        for (std::size_t i = 0; i < size; ++i) {
            by[i] = { noise<float>(2 * i), noise<float>(2 * i + 1) };
        }
        return { plan::product_request{ size, by }, f::cf32, f::cf32 };
    }
    const std::map<std::string, operation> named{
        { "multiply", { plan::product_request{ size, {} }, f::cf32, f::cf32, 2 } },
        { "ci16_to_cf32", convert(f::ci16, f::cf32) },
        { "cu8_to_cf32", convert(f::cu8, f::cf32) },
        { "cf32_to_ci16", convert(f::cf32, f::ci16) },
        { "cf32_to_cf16", convert(f::cf32, f::cf16) },
        { "add", math(math_op::add, 2) },
        { "divide", math(math_op::divide, 2) },
        { "exp", math(math_op::exp, 1) },
        { "sin", math(math_op::sin, 1) },
        { "erf", math(math_op::erf, 1) },
        { "normalize", math(math_op::normalize, 1) },
        { "length", math(math_op::length, 1, true) },
        { "dot", math(math_op::dot, 2, true) },
        { "transpose", reorder(reorder_op::transpose, size / columns) },
        { "reverse", reorder(reorder_op::reverse, 1) },
        { "bit_reverse", reorder(reorder_op::bit_reverse, 1) },
    };
    const auto found = named.find(task.work());
    if (found == named.end()) {
        throw std::invalid_argument("there is no work \"" + task.work() + "\"");
    }
    return found->second;
}

/// The CPU engine is the reference. Integer inputs are the noise's bytes.
class vector_trial
{
public:
    vector_trial(const job& task, workbench& bench)
        : d_bench(bench),
          d_operation(operation_of(task)),
          d_size(task.size()),
          d_out_samples(d_operation.gives_one_number ? 1 : d_size),
          d_in_bytes(d_size * plan::traits(d_operation.input).bytes),
          d_out_bytes(d_out_samples * plan::traits(d_operation.output).bytes),
          d_frames(bench.bytes / std::max(d_in_bytes * d_operation.inputs, d_out_bytes))
    {
        if (d_frames == 0) {
            throw std::invalid_argument("a frame is larger than the benchmark's buffers");
        }
        d_ours = bench.engine->make(d_operation.request);
    }

    void measure(row& results)
    {
        auto& bench = d_bench;
        const auto moved =
            static_cast<double>(d_in_bytes * d_operation.inputs + d_out_bytes);
        results.add("copy", bench.copy_rate() * static_cast<double>(d_size) / moved);

        const auto* a = static_cast<const std::byte*>(bench.noise_f32->data());
        const auto* b = d_operation.inputs == 2 ? a + bench.bytes / 2 : a;
        void* output = bench.output->data();
        bench.stream->zero(output, bench.bytes);
        results.add("plan", d_ours->plan());
        results.add_rate("ours", d_frames * d_size, bench.seconds([&] {
            d_ours->run({ { a, b }, { output }, d_frames });
        }));

        const std::size_t checked = std::clamp<std::size_t>(65536 / d_size, 1, d_frames);
        const auto last_frames = [&](const void* array, std::size_t frame_bytes) {
            return bench.download<std::byte>(
                array, (d_frames - checked) * frame_bytes, checked * frame_bytes);
        };
        const auto last_a = last_frames(a, d_in_bytes),
                   last_b = last_frames(b, d_in_bytes);
        std::vector<std::byte> expected(checked * d_out_bytes);
        d_cpu->make(d_operation.request)
            ->run({ { last_a.data(), last_b.data() }, { expected.data() }, checked });
        relative_error error;
        error.add(numbers(last_frames(output, d_out_bytes)), numbers(expected));
        results.add("error", error.value());
        results.add("bound", 4e-7);
    }

private:
    std::vector<float> numbers(const std::vector<std::byte>& stored) const
    {
        const auto& format = plan::traits(d_operation.output);
        const std::size_t samples = stored.size() / format.bytes;
        std::vector<float> values(format.is_complex ? 2 * samples : samples);
        const auto floats = format.is_complex ? sample_format::cf32 : sample_format::rf32;
        d_cpu->make(plan::conversion_request{ samples, d_operation.output, floats })
            ->run({ { stored.data() }, { values.data() }, 1 });
        return values;
    }

    workbench& d_bench;
    operation d_operation;
    std::size_t d_size, d_out_samples, d_in_bytes, d_out_bytes, d_frames;
    std::unique_ptr<engine::frame_processor> d_ours;
    std::unique_ptr<engine::engine> d_cpu = engine::make_cpu_engine();
};

} // namespace

measurement prepare_vector_operation(const job& task, workbench& bench)
{
    return measurement_of<vector_trial>(task, bench);
}

} // namespace gr::gpufft::bench
