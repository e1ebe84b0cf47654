// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/planner.h"

#include "plan/launch/averages.h"
#include "plan/launch/axis_launches.h"
#include "plan/launch/line_names.h"
#include "plan/launch/port_stages.h"
#include "plan/launch/tables.h"

#include <algorithm>
#include <map>
#include <set>

namespace gr::gpufft::plan {

namespace {

/// Long enough that a group's row is little traffic, and short enough that a small chunk
/// still makes many groups and an f32 sum loses nothing.
grouping groups_for(std::size_t size)
{
    return { std::clamp<std::size_t>(32768 / size, 16, 32) };
}

/// The rows of a spectrum, by the rule of kernels/accumulate.h that gives their totals.
using rows_by_rule = std::map<std::string, group_rows>;

std::set<std::string> rules_for(const spectrum_request& request)
{
    std::set<std::string> rules;
    for (const detector kind : request.detectors) {
        rules.insert(kind == detector::max   ? "max_of"
                     : kind == detector::min ? "min_of"
                                             : "sum_of");
        if (kind == detector::kurtosis) {
            rules.insert("squares_of");
        }
    }
    return rules;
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

/// One kernel takes each group from its samples to a row for each rule.
rows_by_rule add_fused(program& whole,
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
    const grouping grouped = groups_for(request.size);
    rows_by_rule rows;
    std::vector<stage> totals;
    for (const std::string& rule : rules_for(request)) {
        const bool is_double = job.is_double || rule == "squares_of";
        const group_rows& its = rows[rule] =
            rows_in_scratch(grouped,
                            is_double ? sample_format::rf64 : sample_format::rf32,
                            request.bins());
        totals.push_back(nest("group_total", rule, real_name(is_double), request.bins())
                             .owning({ its.groups, its.carried }));
    }
    const std::size_t bytes = job.in.sample_bytes;
    const measure hop_bytes = [=](const slice& now) { return now.hop * bytes; };
    const measure groups = [=](const slice& now) { return grouped.groups(now); };
    launch made = names.launch_of(
        "spectrum_groups.h",
        nest("group_kernel", names.tile, source, transform, bytes * job.length, totals)
            .owning(grouped.run())
            .owning({ input_port(0), hop_bytes, groups }));
    made.cover(groups, names.choice.plan.lines);
    whole.launches.push_back(std::move(made));
    whole.description = "fused spectrum of " + describe(job, way);
    return rows;
}

/// Each frame is a group, whose power serves every detector.
rows_by_rule add_powers(program& whole,
                        const spectrum_request& request,
                        axis_job job,
                        route_planner& routes)
{
    const std::size_t bins = request.bins();
    const group_rows rows = rows_in_scratch({}, power_format(request), bins);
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
    rows_by_rule all;
    for (const std::string& rule : rules_for(request)) {
        all[rule] = rows;
    }
    return all;
}

stage trace_for(const spectrum_request& request,
                std::size_t port,
                const rows_by_rule& rows,
                bool is_fused)
{
    const detector kind = request.detectors[port];
    const bool is_power = kind != detector::kurtosis;
    stage sink = store_stage(
        request.is_double(),
        { output_port(port), real_format(request.precision), request.bins_out().count });
    if (request.db && is_power) {
        sink = nest("detected", sink, "level_detector");
    }
    sink = cropped(sink, request.kept);
    if (request.one_sided && is_power) {
        sink = nest("doubled", sink, (request.size + 1) / 2);
    } else if (request.shift && !request.one_sided) {
        sink = nest("shifted", sink, request.size);
    }
    const auto total = [&](const char* rule) { return total_of(rows.at(rule), rule); };
    switch (kind) {
    case detector::mean:
        return nest("mean_trace", total("sum_of"), sink, request.smooth_from_zero)
            .owning(alternating(request.bins() * sizeof(double), &slice::finishing_turn))
            .owning(
                { measure(&slice::is_first), argument::setting("alpha"), per_frame() });
    case detector::kurtosis:
        // A fused group's row holds squares already.
        return nest("kurtosis_trace",
                    total("sum_of"),
                    total_of(rows.at("squares_of"), is_fused ? "sum_of" : "squares_of"),
                    sink);
    default:
        return nest(
            "total_trace", total(kind == detector::max ? "max_of" : "min_of"), sink);
    }
}

} // namespace

program plan_spectrum(route_planner& routes, const spectrum_request& request)
{
    const grouping fused_groups = groups_for(request.size);
    axis_job job;
    job.length = request.size;
    job.is_double = request.is_double();
    job.look_ups = 1;
    job.hops = true;
    // The squares are held in f64.
    const std::set<std::string> rules = rules_for(request);
    job.accumulators =
        static_cast<int>(rules.size() + (job.is_double ? 0 : rules.count("squares_of")));
    job.in = { bytes_of(request.input), request.size };
    job.out = { bytes_of(power_format(request)),
                request.bins() / fused_groups.most_frames };

    program whole(request);
    const auto fused = routes.transform(job);
    const rows_by_rule rows = fused ? add_fused(whole, request, job, *fused)
                                    : add_powers(whole, request, job, routes);
    std::vector<stage> traces;
    traces.reserve(request.detectors.size());
    for (std::size_t port = 0; port < request.detectors.size(); ++port) {
        traces.push_back(trace_for(request, port, rows, fused.has_value()));
    }
    add_averages(whole, fused ? fused_groups : grouping{}, request.bins(), traces, true);
    return whole;
}

} // namespace gr::gpufft::plan
