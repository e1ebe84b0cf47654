// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/vector_plan.h"

#include "plan/factors.h"
#include "plan/formats.h"
#include "plan/vector_parts.h"

#include <algorithm>
#include <cstring>

namespace gr::gpufft::plan {

using namespace vector_parts;

namespace {

template <class Real>
std::vector<std::byte> factor_table(const product_request& request)
{
    std::vector<std::byte> table(request.by.size() * sizeof(std::complex<Real>));
    auto* next = table.data();
    for (const auto& value : request.by) {
        const std::complex<Real> factor(request.conjugate ? std::conj(value) : value);
        std::memcpy(next, &factor, sizeof factor);
        next += sizeof factor;
    }
    return table;
}

} // namespace

std::size_t vector_pass::blocks(std::size_t frames) const
{
    return divide_up(frames * units_per_frame, units_per_block);
}

vector_plan plan_elementwise(const std::string& header,
                             const std::string& operation,
                             std::size_t size,
                             sample_format input,
                             sample_format output)
{
    const std::size_t input_bytes = traits(input).bytes,
                      output_bytes = traits(output).bytes;
    const std::size_t width = kernels::pack_bytes / std::max(input_bytes, output_bytes);
    // Narrow loads need more of them in flight.
    const std::size_t packs = input_bytes < output_bytes ? 4 : 2;
    const auto type = instance(
        "elementwise", { operation, std::to_string(width), std::to_string(packs) });

    auto plan = empty_plan(size, input, output);
    plan.description = "one elementwise pass";
    plan.passes.push_back(
        { { header, type, threads, resident_blocks }, size, threads * width * packs });
    return plan;
}

vector_plan plan_vector(const product_request& request)
{
    const auto format = complex_format(request.precision);
    const bool is_double = traits(format).is_double;
    const auto plan_with = [&](const std::string& factor) {
        return plan_operation("product",
                              { arithmetic(is_double), "operations::factor::" + factor },
                              request.size,
                              format,
                              format);
    };
    if (request.by.empty()) {
        return plan_with(request.conjugate ? "conjugated_input" : "input");
    }
    if (request.by.size() == 1) {
        auto plan = plan_with("scalar");
        const auto by = request.conjugate ? std::conj(request.by[0]) : request.by[0];
        plan.arguments.scalar_re = by.real();
        plan.arguments.scalar_im = by.imag();
        return plan;
    }
    auto plan = plan_with("table");
    plan.table = is_double ? factor_table<double>(request) : factor_table<float>(request);
    return plan;
}

vector_plan plan_vector(const conversion_request& request)
{
    const auto source = request.source, target = request.target;
    if (source == target) {
        return plan_operation("copy", {}, request.size, source, target);
    }
    // cu8's scale is no power of two: in float, scaling would round once too often.
    const bool is_double = traits(source).is_double || traits(target).is_double ||
                           target == sample_format::cu8;
    return plan_operation("convert",
                          { traits(target).name, arithmetic(is_double) },
                          request.size,
                          source,
                          target);
}

vector_plan plan_vector(const identity_request& request)
{
    return plan_operation("identity", {}, request.size, request.format, request.format);
}

} // namespace gr::gpufft::plan
