// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/planner.h"

#include "plan/programs/vector_parts.h"

#include <algorithm>
#include <map>

namespace gr::gpufft::plan {

namespace {

/// How a frame is cut into segments, and a segment into lanes.
struct division {
    explicit division(std::size_t size)
    {
        constexpr std::size_t usual_segment = 16384, max_segments = 1024;
        const std::size_t wanted = std::min(divide_up(size, usual_segment), max_segments);
        length = round_up(divide_up(size, wanted), vector_threads);
        segments = divide_up(size, length);
        // Enough lanes to read whole sectors, then 32 samples or more for each.
        const std::size_t least =
            std::max(std::min<std::size_t>(size / 8, 16), size / 32);
        lanes <<= floor_log2(std::clamp<std::size_t>(least, 1, vector_threads));
    }

    std::size_t segments = 1;
    std::size_t length = 1;
    std::size_t lanes = 1;
};

/// As kernels/reductions.h and kernels::giving spell them.
struct reduction {
    std::string gathered;
    std::string giving;
};

std::optional<reduction> reduction_for(const math_request& request)
{
    const char* const squares =
        request.precision == precision::f64 ? "ranged_sum" : "plain_sum";
    const std::map<math_op, reduction> all{
        { math_op::length, { squares, "length" } },
        { math_op::normalize, { squares, "normalized" } },
        { math_op::dot, { "plain_sum", "sum" } },
        { math_op::sum, { "value_sum", "sum" } },
        { math_op::mean, { "value_sum", "mean" } },
        { math_op::max, { "first_extreme<true>", "extreme" } },
        { math_op::min, { "first_extreme<false>", "extreme" } },
        { math_op::peak, { "first_extreme<true>", "peak" } },
    };
    const auto found = all.find(request.op);
    return found != all.end() ? std::optional(found->second) : std::nullopt;
}

program
plan_reduction(const math_request& request, const std::string& name, const reduction& how)
{
    const format_traits& format = traits(real_format(request.precision));
    const division divided(request.size);
    const region_ptr partials = divided.segments > 1
                                    ? scratch(divided.segments * kernels::partial_bytes)
                                    : nullptr;

    program whole(request);
    const auto add_pass = [&](const std::string& summing,
                              const std::string& giving,
                              std::size_t groups) {
        add_vector_launch(
            whole,
            "reduce.h",
            nest("reduce",
                 format.name,
                 how.gathered,
                 "summing::" + summing,
                 "giving::" + giving)
                .owning(vector_slice(whole, request.size))
                .owning({ partials, divided.segments, divided.length, divided.lanes }),
            groups,
            vector_threads / divided.lanes,
            std::size_t{ vector_threads } * kernels::partial_bytes);
    };
    const bool sums = how.gathered.find("sum") != std::string::npos;
    const std::string exactness = sums ? ", summed in f64" : "";
    const char* samples = request.inputs() == 2 ? "two_inputs" : "one_input";
    if (divided.segments == 1) {
        whole.description = name + ": one pass" + exactness;
        add_pass(samples, how.giving, 1);
        return whole;
    }
    whole.description = name + ": two passes over " + std::to_string(divided.segments) +
                        " segments" + exactness;
    add_pass(samples, "partial", divided.segments);
    add_pass(
        "partials", how.giving, request.op == math_op::normalize ? divided.segments : 1);
    return whole;
}

/// For plan(), and as kernels::formulas::function spells it.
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
        { math_op::abs, "abs" },           { math_op::log10, "log10" },
        { math_op::scale, "scale" },       { math_op::sum, "sum" },
        { math_op::mean, "mean" },         { math_op::max, "max" },
        { math_op::min, "min" },           { math_op::peak, "peak" },
    };
    return request.squares() ? "square" : names.at(request.op);
}

} // namespace

program plan_vector(const math_request& request)
{
    const std::string name = kernel_name(request);
    if (const auto how = reduction_for(request)) {
        return plan_reduction(request, name, *how);
    }
    const format_traits& format = traits(real_format(request.precision));
    if (request.op == math_op::scale) {
        return plan_elementwise(
            request,
            "scale",
            nest("formulas::scale", format.name, real_name(format.is_double))
                .owning({ argument::setting("gain"), argument::setting("offset") }));
    }
    return plan_elementwise(
        request,
        "math",
        nest("formulas::math",
             format.name,
             real_name(format.is_double),
             "formulas::function::" + name)
            .owning({ name == "pow" ? argument::setting("exponent") : argument(0) }));
}

} // namespace gr::gpufft::plan
