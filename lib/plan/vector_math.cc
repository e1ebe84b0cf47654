// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/vector_plan.h"

#include "plan/factors.h"
#include "plan/formats.h"
#include "plan/vector_parts.h"

#include <algorithm>
#include <map>

namespace gr::gpufft::plan {

using namespace vector_parts;

namespace {

/// Sets how a frame is cut into segments, and a segment into lanes.
void divide_frame(kernels::vector_arguments& job)
{
    constexpr std::size_t usual_segment = 16384, max_segments = 1024;
    const std::size_t size = job.size;
    const std::size_t wanted = std::min(divide_up(size, usual_segment), max_segments);
    const std::size_t length = round_up(divide_up(size, wanted), threads);
    job.segment_length = static_cast<unsigned>(length);
    job.segments = static_cast<unsigned>(divide_up(size, length));
    // Enough lanes to read whole sectors, then 32 samples or more for each.
    const std::size_t lanes = std::max(std::min<std::size_t>(size / 8, 16), size / 32);
    job.lanes = 1U << floor_log2(std::clamp<std::size_t>(lanes, 1, threads));
}

vector_plan plan_reduction(const math_request& request, const std::string& result)
{
    const auto format = real_format(request.precision);
    const bool is_dot = request.op == math_op::dot;
    const bool normalizes = request.op == math_op::normalize;
    auto plan = empty_plan(request.size, format, format);
    if (!normalizes) {
        plan.output_frame_bytes = traits(format).bytes;
    }
    divide_frame(plan.arguments);
    const std::size_t segments = plan.arguments.segments;

    const auto add_pass =
        [&](const std::string& summing, const std::string& giving, std::size_t groups) {
            const char* sum =
                traits(format).is_double && !is_dot ? "ranged_sum" : "plain_sum";
            const auto type = instance(
                "reduce",
                { traits(format).name, sum, "summing::" + summing, "giving::" + giving });
            plan.passes.push_back({ { "reduce.h",
                                      type,
                                      threads,
                                      resident_blocks,
                                      threads * kernels::partial_bytes },
                                    groups,
                                    threads / plan.arguments.lanes });
        };
    const char* samples = is_dot ? "two_inputs" : "one_input";
    if (segments == 1) {
        plan.description = result + ": one pass, summed in f64";
        add_pass(samples, result, 1);
        return plan;
    }
    constexpr std::size_t max_partials = 32768;
    plan.description = result + ": two passes over " + std::to_string(segments) +
                       " segments, summed in f64";
    plan.frames_per_launch = std::min(plan.frames_per_launch, max_partials / segments);
    plan.partials_bytes = plan.frames_per_launch * segments * kernels::partial_bytes;
    add_pass(samples, "partial", segments);
    add_pass("partials", result, normalizes ? segments : 1);
    return plan;
}

/// As the kernels' enums spell it.
std::string kernel_name(const math_request& request)
{
    static const std::map<math_op, const char*> names{
        { math_op::exp, "exp" },           { math_op::log, "log" },
        { math_op::log1p, "log1p" },       { math_op::cos, "cos" },
        { math_op::sin, "sin" },           { math_op::tanh, "tanh" },
        { math_op::pow, "pow" },           { math_op::sqrt, "sqrt" },
        { math_op::round, "round" },       { math_op::floor, "floor" },
        { math_op::ceil, "ceil" },         { math_op::erf, "erf" },
        { math_op::recip, "recip" },       { math_op::length, "length" },
        { math_op::add, "add" },           { math_op::normalize, "normalized" },
        { math_op::subtract, "subtract" }, { math_op::multiply, "multiply" },
        { math_op::divide, "divide" },     { math_op::dot, "dot" },
    };
    const bool squares = request.op == math_op::pow && request.exponent == 2;
    return squares ? "square" : names.at(request.op);
}

} // namespace

vector_plan plan_vector(const math_request& request)
{
    const std::string name = kernel_name(request);
    if (request.op == math_op::length || request.op == math_op::normalize ||
        request.op == math_op::dot) {
        return plan_reduction(request, name);
    }
    const auto format = real_format(request.precision);
    auto plan = plan_operation(
        "math",
        { arithmetic(traits(format).is_double), "operations::function::" + name },
        request.size,
        format,
        format);
    plan.arguments.scalar_re = request.exponent;
    return plan;
}

} // namespace gr::gpufft::plan
