// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/planner.h"

#include "plan/axis_steps.h"
#include "plan/line_names.h"
#include "plan/stage_names.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

constexpr int average_threads = 128;
/// Without a cap, the compiler unrolls the sum until few threads fit.
constexpr int average_blocks = 8;

/// Long enough that a group's row is little traffic, and short enough that a small batch
/// still makes many groups and an f32 sum loses nothing.
std::size_t group_frames_for(std::size_t size)
{
    return std::clamp<std::size_t>(32768 / size, 16, 32);
}

int detector_set(const std::vector<detector>& detectors)
{
    int set = 0;
    for (const detector kind : detectors) {
        set |= 1 << static_cast<int>(kind);
    }
    return set;
}

/// Signed integers are loaded as they are, and their full scale moves into the window.
std::string unscaled_type(sample_format format, double& window_scale)
{
    const format_traits& sample = traits(format);
    const bool is_short = format == sample_format::ci16 || format == sample_format::ri16;
    if (!is_short && format != sample_format::ci8 && format != sample_format::ri8) {
        return sample.name;
    }
    window_scale = is_short ? 1.0 / 32768 : 1.0 / 128;
    return instance(sample.is_complex ? "complex_sample" : "real_sample",
                    instance("coding::native", is_short ? "short" : "signed char"));
}

step fused_step(const axis_job& job,
                const route& way,
                std::string source,
                std::size_t bins,
                int detectors)
{
    const line_names names(way.passes.front());
    const bool by_chirp = way.method == method::bluestein;
    if (by_chirp) {
        source = instance("zero_padded", instance("chirped", source), job.length);
    }
    step made = names.make_step(
        "spectrum_groups.h",
        instance("group_kernel",
                 names.tile,
                 source,
                 by_chirp ? instance("filtering", names.forward, names.backward)
                          : instance("mixed_radix", names.forward),
                 bins,
                 detectors,
                 job.in.sample_bytes,
                 job.length));
    if (by_chirp) {
        // The second chirp only turns the bins, so their power does without it.
        const auto tables =
            table_maker(job.is_double).bluestein(job.length, {}, way.split);
        made.tables[kernels::chirp_before] = tables.before;
        made.tables[kernels::filter_spectrum] = tables.filter;
    }
    return made;
}

} // namespace

spectrum_program plan_spectrum(route_planner& routes, const spectrum_request& request)
{
    const std::size_t size = request.size;
    const int detectors = detector_set(request.detectors);
    spectrum_program made;
    made.is_double =
        traits(request.input).is_double || request.precision == precision::f64;
    made.bins = request.one_sided ? size / 2 + 1 : size;
    made.averages = { "spectrum_averages.h",
                      instance("average_kernel",
                               real_name(made.is_double),
                               traits(real_format(request.precision)).name,
                               made.bins,
                               detectors,
                               average_threads),
                      average_threads,
                      average_blocks };

    const std::string samples = instance("from_input",
                                         real_name(made.is_double),
                                         unscaled_type(request.input, made.window_scale),
                                         0,
                                         1);
    const std::string source = request.window.size() == size
                                   ? instance("windowed", samples)
                                   : instance("folded", samples, size);
    const sample_format power =
        made.is_double ? sample_format::rf64 : sample_format::rf32;

    axis_job job;
    job.length = size;
    job.is_double = made.is_double;
    job.look_ups = 1;
    job.hops = true;
    job.accumulators = static_cast<int>(request.detectors.size());
    job.in = { bytes_of(request.input), size };
    job.out = { bytes_of(power), made.bins / group_frames_for(size) };
    if (const auto way = routes.transform(job)) {
        made.fused = true;
        made.group_frames = group_frames_for(size);
        made.groups.steps = { fused_step(job, *way, source, made.bins, detectors) };
        made.groups.description = "fused spectrum of " + describe(job, *way);
        return made;
    }

    job.accumulators = 0;
    job.out.samples = made.bins;
    axis_ends ends;
    ends.source = source;
    ends.sink =
        instance("truncated",
                 detected(port_stage("to_output", made.is_double, power, made.bins),
                          output::power),
                 made.bins);
    add_axis(made.groups, job, routes.transform(job).value(), ends);
    made.groups.description = "spectrum of " + made.groups.description;
    return made;
}

} // namespace gr::gpufft::plan
