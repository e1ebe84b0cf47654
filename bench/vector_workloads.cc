// SPDX-License-Identifier: GPL-3.0-or-later
#include "noise.h"
#include "stored.h"
#include "workload.h"

namespace gr::gpufft::bench {
namespace {

struct operation {
    plan::request request;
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
        return { plan::product_request{ size, complex_noise(size) }, f::cf32, f::cf32 };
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

} // namespace

/// The CPU engine is the reference.
workload vector_workload(const job& task)
{
    const operation work = operation_of(task);
    workload made{ work.request, work.input, work.output, task.size(), task.size() };
    made.results = work.gives_one_number ? 1 : task.size();
    made.inputs = work.inputs;
    made.bound = 4e-7;
    made.expect = [work, results = made.results](const auto& a, const auto& b) {
        const auto first = encoded(a, work.input), second = encoded(b, work.input);
        stored_samples expected(results * plan::traits(work.output).bytes);
        engine::make_cpu_engine()
            ->make(work.request)
            ->run({ { first.data(), second.data() }, { expected.data() }, 1 });
        return decoded(expected, work.output);
    };
    return made;
}

} // namespace gr::gpufft::bench
