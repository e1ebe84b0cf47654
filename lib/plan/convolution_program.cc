// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/planner.h"

#include "plan/axis_steps.h"
#include "plan/stage_names.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

constexpr std::size_t shortest_filter_block = 1024;

/// Correlating with b is convolving with conj(b[-n]).
complex_vector for_correlation(complex_vector reference)
{
    std::reverse(reference.begin() + 1, reference.end());
    for (auto& value : reference) {
        value = std::conj(value);
    }
    return reference;
}

} // namespace

program plan_convolution(route_planner& routes, const convolution_request& request)
{
    const std::size_t size = request.size;
    const sample_format in = complex_format(request.precision);
    const sample_format out = output_format(request.precision, request.output);
    const method how = request.reference.empty() ? method::convolving : method::filtering;

    axis_job job;
    job.length = size;
    job.is_double = traits(in).is_double;
    job.in = { bytes_of(in), size };
    job.out = { bytes_of(out), size };
    auto found = routes.exact(job, how, size);
    const route way = found ? *found : routes.padded(job, how, 2 * size - 1).value();

    program whole;
    whole.input_bytes = whole.input_stride = size * traits(in).bytes;
    whole.output_bytes = size * traits(out).bytes;
    axis_ends ends;
    ends.source = port_stage("from_input", job.is_double, in, size);
    ends.sink =
        detected(port_stage("to_output", job.is_double, out, size), request.output);
    if (how == method::convolving) {
        ends.operand = instance("periodic",
                                port_stage("from_input", job.is_double, in, size, 1, 1),
                                size,
                                way.length,
                                request.correlate);
        ends.sink = instance("scaled", ends.sink);
        whole.scale = 1 / static_cast<double>(way.length);
    } else {
        const auto in_time =
            [period = request.correlate ? for_correlation(request.reference)
                                        : request.reference,
             length = way.length] { return extend_periodically(period, length); };
        ends.tables[kernels::filter_spectrum] =
            table_maker(job.is_double).filter(in_time, way.split);
    }
    add_axis(whole, job, way, ends);
    return whole;
}

filter_program plan_filter(route_planner& routes, const filter_request& request)
{
    const std::size_t taps = request.taps.size();
    const std::size_t decimation = request.decimation;
    const int bytes = bytes_of(request.format);
    const auto outputs_of = [&](std::size_t length) {
        return (length - taps) / decimation + 1;
    };

    // Longer blocks waste less on overlap, but four times the taps has most of that gain
    // and still spreads a small batch over the device.
    std::size_t length = shortest_filter_block;
    while (length < 4 * taps && (length < 2 * taps || length < max_points)) {
        length *= 2;
    }
    axis_job job;
    job.length = length;
    job.hops = true;
    job.in = { bytes, length };
    job.out = { bytes, outputs_of(length) };
    const route way = routes.exact(job, method::filtering, length).value();

    filter_program made;
    made.outputs_per_block = outputs_of(length);
    axis_ends ends;
    ends.source =
        instance("overlapped", port_stage("from_input", false, request.format, 0));
    ends.sink =
        instance("to_filter_output", "float", traits(request.format).name, decimation);
    ends.tables[kernels::filter_spectrum] =
        table_maker(false).filter([taps = request.taps] { return taps; }, way.split);
    add_axis(made.blocks, job, way, ends);
    made.blocks.description = "overlap-save of " + made.blocks.description;
    return made;
}

} // namespace gr::gpufft::plan
