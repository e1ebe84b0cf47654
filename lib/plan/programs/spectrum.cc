// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/planner.h"

#include "plan/launch/averages.h"
#include "plan/launch/axis_launches.h"
#include "plan/launch/line_names.h"
#include "plan/launch/port_stages.h"
#include "plan/launch/tables.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

/// Long enough that a group's row is little traffic, and short enough that a small batch
/// still makes many groups and an f32 sum loses nothing.
grouping groups_for(std::size_t size)
{
    return { std::clamp<std::size_t>(32768 / size, 16, 32) };
}

const char* rule_of(detector kind)
{
    return kind == detector::mean  ? "sum_of"
           : kind == detector::max ? "max_of"
                                   : "min_of";
}

sample_format power_format(const spectrum_request& request)
{
    return request.is_double() ? sample_format::rf64 : sample_format::rf32;
}

/// Signed integers are loaded as they are, and their full scale moves into the window.
stage windowed_samples(const spectrum_request& request)
{
    const sample_format format = request.input;
    const bool is_short = format == sample_format::ci16 || format == sample_format::ri16;
    const bool is_signed =
        is_short || format == sample_format::ci8 || format == sample_format::ri8;
    const std::string sample =
        is_signed ? nest(traits(format).is_complex ? "complex_sample" : "real_sample",
                         nest("coding::native", is_short ? "short" : "signed char").type)
                        .type
                  : traits(format).name;
    const double full_scale = is_short ? 32768 : is_signed ? 128 : 1;
    const std::size_t length = request.window.size();
    const region_ptr window =
        table_maker(request.is_double()).window("window", length, 1 / full_scale);
    const stage samples = nest("from_input", real_name(request.is_double()), sample, 0, 1)
                              .owning({ input_port(0), measure(&slice::hop) });
    return length == request.size ? nest("windowed", samples).owning({ window })
                                  : nest("folded", samples, request.size)
                                        .owning({ window, length / request.size });
}

/// One kernel takes each group from its samples to a row for each detector.
std::vector<group_rows> add_fused(program& whole,
                                  const spectrum_request& request,
                                  const axis_job& job,
                                  const route& way)
{
    const line_names names(way.passes.front());
    stage source = windowed_samples(request);
    stage transform = nest("mixed_radix", names.forward);
    if (way.method == method::bluestein) {
        // The second chirp only turns the bins, so their power does without it.
        const auto tables = table_maker(job.is_double).bluestein(job.length, way.split);
        source = nest(
            "zero_padded", nest("chirped", source).owning({ tables.before }), job.length);
        transform =
            nest("filtering", names.forward, names.backward).owning({ tables.filter });
    }
    const grouping cuts = groups_for(request.size);
    std::vector<group_rows> rows;
    std::vector<stage> totals;
    for (const detector kind : request.detectors) {
        rows.emplace_back(cuts, power_format(request), request.bins());
        totals.push_back(
            nest("group_total", rule_of(kind), real_name(job.is_double), request.bins())
                .owning({ rows.back().groups, rows.back().carried }));
    }
    const std::size_t bytes = job.in.sample_bytes;
    const measure hop_bytes = [=](const slice& now) { return now.hop * bytes; };
    const measure groups = [=](const slice& now) { return cuts.groups(now); };
    launch made = names.launch_of(
        "spectrum_groups.h",
        nest("group_kernel", names.tile, source, transform, bytes * job.length, totals)
            .owning(cuts.run())
            .owning({ input_port(0), hop_bytes, groups }));
    made.cover(groups, names.choice.plan.lines);
    whole.launches.push_back(std::move(made));
    whole.description = "fused spectrum of " + describe(job, way);
    return rows;
}

/// Each frame is a group, whose power serves every detector.
std::vector<group_rows> add_powers(program& whole,
                                   const spectrum_request& request,
                                   axis_job job,
                                   route_planner& routes)
{
    const std::size_t bins = request.bins();
    const group_rows rows({}, power_format(request), bins);
    const stage row =
        store_stage(job.is_double, { rows.groups, power_format(request), bins });
    job.accumulators = 0;
    job.out.samples = bins;
    add_axis(whole,
             job,
             routes.transform(job).value(),
             { windowed_samples(request),
               nest("truncated", detected(row, output::power), bins) });
    whole.description = "spectrum of " + whole.description;
    return { request.detectors.size(), rows };
}

stage trace_for(const spectrum_request& request, std::size_t port, const group_rows& rows)
{
    stage sink = store_stage(
        request.is_double(),
        { output_port(port), real_format(request.precision), request.bins() });
    if (request.db) {
        sink = nest("detected", sink, "level_detector");
    }
    if (request.one_sided) {
        sink = nest("doubled", sink, (request.size + 1) / 2);
    } else if (request.shift) {
        sink = nest("shifted", sink, request.size);
    }
    const detector kind = request.detectors[port];
    return kind == detector::mean
               ? mean_trace(rows, sink, true, request.smooth_from_zero)
               : nest("total_trace", total_of(rows, rule_of(kind)), sink);
}

} // namespace

program plan_spectrum(route_planner& routes, const spectrum_request& request)
{
    const grouping fused_cuts = groups_for(request.size);
    axis_job job;
    job.length = request.size;
    job.is_double = request.is_double();
    job.look_ups = 1;
    job.hops = true;
    job.accumulators = static_cast<int>(request.detectors.size());
    job.in = { bytes_of(request.input), request.size };
    job.out = { bytes_of(power_format(request)),
                request.bins() / fused_cuts.most_frames };

    program whole(request);
    const auto fused = routes.transform(job);
    const std::vector<group_rows> rows = fused ? add_fused(whole, request, job, *fused)
                                               : add_powers(whole, request, job, routes);
    std::vector<stage> traces;
    traces.reserve(rows.size());
    for (std::size_t port = 0; port < rows.size(); ++port) {
        traces.push_back(trace_for(request, port, rows[port]));
    }
    add_averages(whole, fused ? fused_cuts : grouping{}, request.bins(), traces, true);
    return whole;
}

} // namespace gr::gpufft::plan
