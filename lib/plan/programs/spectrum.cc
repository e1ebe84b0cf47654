// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/planner.h"

#include "plan/launch/axis_launches.h"
#include "plan/launch/fold.h"
#include "plan/launch/line_names.h"
#include "plan/launch/smoothing.h"
#include "plan/launch/tables.h"
#include "plan/launch/user_stages.h"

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

/// One kernel takes a group's frames in turn, which must end before the next chunk is up.
grouping groups_for(std::size_t size, const route& fused)
{
    const bool is_twice = fused.method == method::bluestein;
    const bool is_long = fused.split.front() > 16384;
    return { groups_for(size).most_frames / (is_twice ? 2 : 1) / (is_long ? 2 : 1) };
}

/// What the averages are made of.
struct spectrum_rows {
    grouping grouped;
    /// By the rule of kernels/accumulate.h that gives their totals.
    std::map<std::string, group_rows> by_rule{};

    std::vector<stage> group_totals() const
    {
        std::vector<stage> totals;
        totals.reserve(by_rule.size());
        for (const auto& [rule, rows] : by_rule) {
            totals.push_back(group_total_of(rows, rule));
        }
        return totals;
    }
};

/// The frames as the transform reads them.
struct spectrum_input {
    stage samples;
    region_ptr memory;
    measure hop;
    int sample_bytes;
    std::optional<double> window_factor{}; ///< Empty if they have been windowed already.
};

stage windowed(const spectrum_request& request, const spectrum_input& input)
{
    if (!input.window_factor) {
        return input.samples;
    }
    const table_maker maker(request.is_double());
    return nest("windowed", input.samples)
        .owning({ maker.window("window", request.size, *input.window_factor) });
}

/// For the first pass of a mixed-radix line.
stage windowed(const spectrum_request& request, const spectrum_input& input, int radix)
{
    constexpr std::size_t most_cached =
        8192; // A longer window was measured to lose by it.
    if (!input.window_factor || request.is_double() || radix % 4 != 0 ||
        request.size > most_cached) {
        return windowed(request, input);
    }
    const std::size_t stride = request.size / radix;
    return nest("windowed_by_fours", input.samples, stride)
        .owning({ table_maker::window_by_fours(
            "window", request.size, *input.window_factor, stride) });
}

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

spectrum_rows rows_of_groups(const spectrum_request& request, const grouping& grouped)
{
    spectrum_rows rows{ grouped };
    for (const std::string& rule : rules_for(request)) {
        rows.by_rule[rule] = rows_in_scratch(grouped,
                                             rule == "squares_of" ? sample_format::rf64
                                                                  : power_format(request),
                                             request.bins());
    }
    return rows;
}

spectrum_input folded_samples(const spectrum_request& request, const sequences& folded)
{
    return { load_stage(request.is_double(), folded),
             folded.memory,
             argument(request.size).value,
             bytes_of(folded.format) };
}

/// Signed integers are loaded as they are, and their full scale moves into the window,
/// unless a user's statements come between.
spectrum_input raw_samples(const spectrum_request& request,
                           const std::optional<user_function>& load)
{
    const sample_format format = request.input;
    const bool is_short = format == sample_format::ci16 || format == sample_format::ri16;
    const bool is_signed = !load && (is_short || format == sample_format::ci8 ||
                                     format == sample_format::ri8);
    const std::string sample =
        is_signed ? nest(traits(format).is_complex ? "complex_sample" : "real_sample",
                         nest("coding::native", is_short ? "short" : "signed char").type)
                        .type
                  : traits(format).name;
    const double full_scale = !is_signed ? 1 : is_short ? 32768 : 128;
    const stage samples = nest("from_input", real_name(request.is_double()), sample, 0, 1)
                              .owning({ input_port(0), measure(&slice::hop) });
    return { user_load(samples, load),
             input_port(0),
             &slice::hop,
             bytes_of(format),
             1 / full_scale };
}

/// One kernel takes each group from its samples to a row for each rule.
spectrum_rows add_fused(program& whole,
                        const spectrum_request& request,
                        const spectrum_input& input,
                        const axis_job& job,
                        const route& way)
{
    const line_names names(way.passes.front());
    stage source = windowed(request, input, names.choice.plan.radices.front());
    stage transform = nest("mixed_radix", names.forward);
    if (way.method == method::bluestein) {
        // The second chirp only turns the bins, so their power does without it.
        const auto tables = table_maker(job.is_double).bluestein(job.length, way.split);
        source = nest("chirped", windowed(request, input)).owning({ tables.before });
        source = nest("zero_padded", source, job.length);
        transform =
            nest("filtering", names.forward, names.backward).owning({ tables.filter });
    }
    const grouping grouped = groups_for(request.size, way);
    spectrum_rows rows = rows_of_groups(request, grouped);
    const std::size_t bytes = job.in.sample_bytes;
    const measure hop_bytes = [=](const slice& now) { return input.hop(now) * bytes; };
    const measure groups = [=](const slice& now) { return grouped.groups(now); };
    launch made = names.launch_of("spectrum_groups.h",
                                  nest("group_kernel",
                                       names.tile,
                                       source,
                                       transform,
                                       bytes * job.length,
                                       rows.group_totals())
                                      .owning(grouped.run())
                                      .owning({ input.memory, hop_bytes, groups }));
    made.cover(groups, names.choice.plan.lines);
    whole.launches.push_back(std::move(made));
    whole.description = "fused spectrum of " + describe(job, way);
    return rows;
}

/// Each frame's power is a row, which serves every detector.
spectrum_rows add_powers(program& whole,
                         const spectrum_request& request,
                         const spectrum_input& input,
                         axis_job job,
                         route_planner& routes)
{
    const std::size_t bins = request.bins();
    const group_rows powers = rows_in_scratch({}, power_format(request), bins);
    const stage row =
        store_stage(job.is_double, { powers.groups, power_format(request), bins });
    job.accumulators = 0;
    job.out.samples = bins;
    add_axis(whole,
             job,
             routes.transform(job).value(),
             { windowed(request, input),
               nest("truncated", detected(row, output::power), bins) });
    whole.description = "spectrum of " + whole.description;

    // Beyond this a chunk holds few frames, and their groups would only cost memory.
    constexpr std::size_t most_grouped_bins = 1 << 20;
    if (bins <= most_grouped_bins) {
        spectrum_rows rows = rows_of_groups(request, { 32 });
        add_row_groups(whole, rows.grouped, powers, rows.group_totals(), { 2, 8, true });
        return rows;
    }
    spectrum_rows rows;
    for (const std::string& rule : rules_for(request)) {
        rows.by_rule[rule] = powers;
    }
    return rows;
}

stage trace_for(const spectrum_request& request,
                std::size_t port,
                const spectrum_rows& rows,
                const smoothing& means)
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
    const auto total = [&](const char* rule) {
        return total_of(rows.by_rule.at(rule), rule);
    };
    switch (kind) {
    case detector::mean:
        return means.trace(total("sum_of"), sink);
    case detector::kurtosis:
        // A group's row holds squares already.
        return nest("kurtosis_trace",
                    total("sum_of"),
                    total_of(rows.by_rule.at("squares_of"),
                             rows.grouped.most_frames > 1 ? "sum_of" : "squares_of"),
                    sink);
    default:
        return nest(
            "total_trace", total(kind == detector::max ? "max_of" : "min_of"), sink);
    }
}

} // namespace

program plan_spectrum(route_planner& routes, const spectrum_request& request)
{
    long_frames frames{
        request.input, request.size, request.window.size(), "window", request.is_double()
    };
    frames.load = request.user_load();
    const sequences folded = frames.folded();
    const bool folds = frames.length > frames.size;
    const spectrum_input input =
        folds ? folded_samples(request, folded) : raw_samples(request, frames.load);
    axis_job job;
    job.length = request.size;
    job.is_double = request.is_double();
    job.look_ups = folds ? 0 : 1 + look_ups_of(frames.load);
    job.hops = !folds;
    // The squares are held in f64.
    const std::set<std::string> rules = rules_for(request);
    job.accumulators =
        static_cast<int>(rules.size() + (job.is_double ? 0 : rules.count("squares_of")));
    job.in = { input.sample_bytes, request.size };
    job.out = { bytes_of(power_format(request)),
                request.bins() / groups_for(request.size).most_frames };

    program whole(request);
    const auto fused = routes.transform(job);
    const spectrum_rows rows = fused ? add_fused(whole, request, input, job, *fused)
                                     : add_powers(whole, request, input, job, routes);
    if (folds) {
        add_fold(whole, frames, folded);
    } else {
        whole.description += request.user.description();
    }
    const smoothing means(request.bins(), request.smooth_from_zero);
    std::vector<stage> traces;
    traces.reserve(request.detectors.size());
    for (std::size_t port = 0; port < request.detectors.size(); ++port) {
        traces.push_back(trace_for(request, port, rows, means));
    }
    // With few bins, a long average's groups are many, and its threads few.
    const thread_load load = request.bins() <= 256 ? thread_load{ 1, 16 } : thread_load{};
    if (std::count(request.detectors.begin(), request.detectors.end(), detector::mean) !=
        0) {
        means.add_averages(whole, rows.grouped, traces, load);
    } else {
        add_averages(whole, rows.grouped, request.bins(), traces, load);
    }
    return whole;
}

} // namespace gr::gpufft::plan
