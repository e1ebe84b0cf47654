// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/planner.h"

#include "plan/factors.h"
#include "plan/launch/axis_launches.h"
#include "plan/launch/chain.h"
#include "plan/launch/fold.h"
#include "plan/launch/port_stages.h"
#include "plan/launch/tables.h"
#include "plan/launch/user_stages.h"
#include "plan/request/algorithms.h"
#include "plan/route/axis_groups.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

/// The data before or after an axis.
struct axis_data {
    std::vector<region_ptr> parts; ///< Two where its real and imaginary parts lie apart.
    sample_format format;          ///< Of each.
    std::size_t count = 0;         ///< Samples along the axis.
    std::size_t stride = 0;        ///< Samples between one outer index and the next.

    int sample_bytes() const { return bytes_of(format) * static_cast<int>(parts.size()); }
};

/// Neighbouring axes that are transformed as one sequence, from the fastest on. A real
/// axis is always alone.
using axis_group = std::vector<transformed_axis>;

std::vector<std::size_t> lengths_of(const transform_request& request,
                                    const axis_group& axes)
{
    std::vector<std::size_t> lengths;
    for (const transformed_axis& axis : axes) {
        lengths.push_back(request.shape[axis.index]);
    }
    return lengths;
}

/// Turns a group of a request's axes into stages around a complex forward transform.
class axis_translator
{
public:
    axis_translator(const transform_request& request,
                    const axis_group& axes,
                    std::size_t inner,
                    bool is_real)
        : d_request(request),
          d_axes(axes),
          d_axis(axes.front()),
          d_size(product(lengths_of(request, axes)))
    {
        // The other algorithms are defined by the whole length.
        const algorithm wanted = request.algorithm;
        d_halved = is_real && d_size % 2 == 0 && wanted != algorithm::direct &&
                   wanted != algorithm::radix4 && wanted != algorithm::rader;
        job.length = d_halved ? d_size / 2 : d_size;
        job.spans = spans_of(lengths_of(request, axes));
        job.inner = inner;
        job.is_double = request.is_double();
        job.algorithm = wanted;
        job.zoom_points = request.zoom ? request.zoom->points : 0;
        job.untangled = d_halved && !request.inverse;
        job.tangled = d_halved && request.inverse;
        job.hermitian = is_real && !d_halved && request.inverse;
        job.truncated = is_real && !d_halved && !request.inverse;
    }

    stage load_from(const axis_data& in, program& whole)
    {
        job.in = { in.sample_bytes(), in.count };
        const std::optional<user_function> load = d_request.user_load();
        job.look_ups = look_ups_of(load);
        for (const transformed_axis& axis : d_axes) {
            job.look_ups += axis.window.empty() ? 0 : 1;
        }
        if (job.untangled && has_adjacent_pairs(in) && window_length() == d_size) {
            const stage pairs =
                load_stage(job.is_double, pairs_of(in, job.in, whole.input_alignment));
            return windowed("windowed_pairs", user_load(pairs, load, moving::pairs));
        }
        stage source = load_stage(job.is_double, part_of(in, 0));
        if (in.parts.size() == 2) {
            source = nest("joined", source, load_stage(job.is_double, part_of(in, 1)));
        }
        // A user's code comes only with one axis.
        source = is_shape() ? windowed_along(source)
                            : windowed("windowed", user_load(source, load));
        wrap(source, job.untangled, "paired");
        if (!d_request.inverse) {
            return source;
        }
        if (d_halved) {
            const tangle_twiddles twiddles(job);
            job.look_ups += 2;
            return nest("tangled", source, job.length, twiddles.fine)
                .owning(twiddles.tables);
        }
        wrap(source, job.hermitian, "hermitian", d_size);
        return nest("load_conjugate", shifted("unshifted", source));
    }

    stage store_to(const axis_data& out, bool is_last, program& whole)
    {
        const bool inverse = d_request.inverse;
        job.out = { out.sample_bytes(), out.count };
        stage sink = store_stage(job.is_double, part_of(out, 0));
        if (out.parts.size() == 2) {
            sink = nest("parted", sink, store_stage(job.is_double, part_of(out, 1)));
        }
        if (job.tangled) {
            sink = has_adjacent_pairs(out)
                       ? store_stage(job.is_double,
                                     pairs_of(out, job.out, whole.output_alignment))
                       : nest("unpaired", sink);
        }
        if (is_last) {
            sink = user_store(detected(sink, d_request.output),
                              d_request.user_store(),
                              job.tangled ? moving::pairs : moving::samples,
                              d_request.kept ? d_request.kept->start : 0);
            if (d_request.scale != 1) {
                sink = nest("scaled", sink).owning({ d_request.scale });
            }
            sink = cropped(sink, d_request.kept);
        }
        wrap(sink, inverse, "store_conjugate");
        if (!inverse) {
            sink = shifted("shifted", sink);
        }
        wrap(sink, job.truncated, "truncated", d_size / 2 + 1);
        return sink;
    }

    axis_job job;

private:
    template <class... Parts>
    static void wrap(stage& inner, bool wanted, const char* name, const Parts&... parts)
    {
        if (wanted) {
            inner = nest(name, inner, parts...);
        }
    }

    bool is_shape() const { return d_axes.size() > 1; }

    /// body(axis, its length, the product of the group's faster ones)
    template <class Body>
    void for_each_axis(const Body& body) const
    {
        std::size_t inner = 1;
        for (const transformed_axis& axis : d_axes) {
            body(axis, d_request.shape[axis.index], inner);
            inner *= d_request.shape[axis.index];
        }
    }

    stage shifted(const char* name, stage moved) const
    {
        wrap(moved, !is_shape() && d_axis.shift, name, d_size);
        for_each_axis([&](const auto& axis, std::size_t length, std::size_t inner) {
            wrap(moved, is_shape() && axis.shift, "shifted_along", length, inner);
        });
        return moved;
    }

    stage windowed_along(stage source) const
    {
        for_each_axis([&](const auto& axis, std::size_t length, std::size_t inner) {
            if (!axis.window.empty()) {
                const table_maker maker(job.is_double);
                source = nest("windowed_along", source, length, inner)
                             .owning({ maker.window(axis.window_setting(), length) });
            }
        });
        return source;
    }

    std::size_t window_length() const
    {
        return d_axis.window.empty() ? d_size : d_axis.window.size();
    }

    stage windowed(const char* name, const stage& source) const
    {
        if (d_axis.window.empty()) {
            return source;
        }
        const std::size_t length = window_length();
        const region_ptr weights =
            table_maker(job.is_double).window(d_axis.window_setting(), length);
        const stage weighted = nest(name, source).owning({ weights });
        return length < d_size ? nest("zero_padded", weighted, length) : weighted;
    }

    sequences part_of(const axis_data& data, std::size_t part) const
    {
        return { data.parts[part], data.format, data.stride, job.inner };
    }

    bool has_adjacent_pairs(const axis_data& data) const
    {
        return job.inner == 1 && data.stride % 2 == 0;
    }

    /// Moves two real samples as one complex one.
    sequences
    pairs_of(const axis_data& data, sequence_end& end, std::size_t& alignment) const
    {
        const sample_format pair = paired_format(data.format);
        end = { bytes_of(pair), data.count / 2 };
        alignment = traits(pair).bytes;
        return { data.parts.front(), pair, data.stride / 2 };
    }

    const transform_request& d_request;
    const axis_group& d_axes;
    const transformed_axis& d_axis; ///< The only one, unless it is a shape.
    std::size_t d_size;
    bool d_halved = false;
};

axis_data on_ports(const transform_request& request,
                   sample_format format,
                   region_ptr (*port)(std::size_t))
{
    if (traits(format).is_complex && request.layout == layout::split) {
        return { { port(0), port(1) }, real_format(request.precision) };
    }
    return { { port(0) }, format };
}

axis_data between_axes(const transform_request& request, std::size_t points)
{
    const sample_format format =
        request.precision == precision::f64 ? sample_format::cf64 : sample_format::cf32;
    return { { scratch(points * traits(format).bytes) }, format };
}

/// Cuts complex axes into groups. 'shape' is that of the data between them.
std::vector<axis_group> grouped(route_planner& routes,
                                const transform_request& request,
                                axis_group axes,
                                const std::vector<std::size_t>& shape)
{
    std::sort(axes.begin(), axes.end(), [](const auto& a, const auto& b) {
        return a.index > b.index;
    });
    const bool may_join = request.algorithm == algorithm::automatic ||
                          request.algorithm == algorithm::mixed;
    const auto are_apart = [&](const auto& faster, const auto& slower) {
        return !may_join || slower.index + 1 != faster.index;
    };
    std::vector<axis_group> groups;
    for (auto first = axes.begin(); first != axes.end();) {
        const auto last = std::adjacent_find(first, axes.end(), are_apart);
        const axis_group neighbours(first, last == axes.end() ? last : last + 1);
        axis_job model;
        model.inner = product(shape, first->index + 1);
        model.is_double = request.is_double();
        model.algorithm = request.algorithm;
        for (const std::size_t count :
             cheapest_groups(routes, lengths_of(request, neighbours), model)) {
            const auto end = first + static_cast<std::ptrdiff_t>(count);
            groups.emplace_back(std::exchange(first, end), end);
        }
    }
    return groups;
}

/// The real axis is taken first on the way to a half spectrum, and last from one.
std::vector<axis_group> groups_in_order(route_planner& routes,
                                        const transform_request& request)
{
    const bool to_half = request.kind == transform_kind::real_to_half;
    if (!to_half && request.kind != transform_kind::half_to_real) {
        return grouped(routes, request, request.axes, request.shape);
    }
    const transformed_axis& real = request.axes.back();
    std::vector<std::size_t> halved = request.shape;
    halved[real.index] = halved[real.index] / 2 + 1;
    auto groups = grouped(
        routes, request, { request.axes.begin(), request.axes.end() - 1 }, halved);
    groups.insert(to_half ? groups.begin() : groups.end(), { real });
    return groups;
}

program build(route_planner& routes, const transform_request& request, int threads)
{
    const bool from_half = request.kind == transform_kind::half_to_real;
    const bool to_half = request.kind == transform_kind::real_to_half;
    const std::size_t real_axis = request.axes.back().index;
    for (const transformed_axis& axis : request.axes) {
        require_capable(request.algorithm, request.shape[axis.index]);
    }
    std::vector<std::size_t> shape = request.shape;
    if (from_half) {
        shape[real_axis] = shape[real_axis] / 2 + 1;
    }

    program whole(request);
    const work_space work;
    axis_data in = on_ports(request, request.input_format(), input_port);
    const std::vector<axis_group> groups = groups_in_order(routes, request);
    for (const axis_group& next : groups) {
        const std::size_t index = next.front().index;
        const std::size_t slowest = next.back().index;
        const std::size_t size = product(lengths_of(request, next));
        const std::size_t inner = product(shape, index + 1);
        const bool is_real = (from_half || to_half) && index == real_axis;
        const bool is_last = &next == &groups.back();

        in.count = product(shape, slowest, index + 1);
        in.stride =
            request.hop != 0 ? request.hop : std::max(in.count * inner, request.stride);
        shape[index] = request.zoom         ? request.zoom->points
                       : is_real && to_half ? size / 2 + 1
                                            : request.shape[index];
        axis_data out = is_last ? on_ports(request, request.output_format(), output_port)
                                : between_axes(request, product(shape));
        out.count =
            request.kept ? request.kept->count : product(shape, slowest, index + 1);
        out.stride = out.count * inner;

        axis_translator axis(request, next, inner, is_real);
        axis_ends ends{ axis.load_from(in, whole), axis.store_to(out, is_last, whole) };
        ends.outer = product(shape, 0, slowest);
        ends.work = work;
        add_axis(
            whole, axis.job, widened(routes.transform(axis.job).value(), threads), ends);
        if (axis.job.length != size) {
            whole.description +=
                ", as pairs of " + std::to_string(size) + " real samples";
        }
        in = out;
    }
    whole.description += request.user.description();
    return whole;
}

program plan_polyphase(route_planner& routes, const transform_request& request)
{
    const transformed_axis& axis = request.axes.front();
    long_frames frames{ request.input_format(),
                        request.shape.front(),
                        axis.window.size(),
                        axis.window_setting(),
                        request.is_double() };
    frames.load = request.user_load();
    const sequences folded = frames.folded();
    transform_request plain = request;
    plain.axes.front().window = {};
    plain.input = folded.format;
    plain.hop = 0;
    plain.user.load.clear();

    program whole = plan_transform(routes, plain);
    whole.divert(region::kind::input, folded.memory);
    whole.framing = request.framing();
    whole.settings = request.settings();
    add_fold(whole, frames, folded);
    return whole;
}

} // namespace

program plan_transform(route_planner& routes, const transform_request& request)
{
    if (request.hop != 0 && request.axes.front().window.size() > request.shape.front()) {
        return plan_polyphase(routes, request);
    }
    return chained_if_faster(
        [&](route_planner& with, int threads) { return build(with, request, threads); },
        routes);
}

} // namespace gr::gpufft::plan
