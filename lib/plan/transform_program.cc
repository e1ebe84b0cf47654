// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/planner.h"

#include "plan/algorithms.h"
#include "plan/axis_steps.h"
#include "plan/chain.h"
#include "plan/factors.h"
#include "plan/stage_names.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

using shape_list = std::vector<std::size_t>;

/// The data on one side of an axis.
struct side {
    buffer where = buffer::ports;
    sample_format format = sample_format::cf32;
    bool split = false;     ///< On two ports, each of 'format'.
    std::size_t count = 0;  ///< Samples along the axis.
    std::size_t stride = 0; ///< Samples between one outer index and the next.
};

/// Turns one axis of a request into stages around a complex forward transform.
class axis_translator
{
public:
    axis_translator(const transform_request& request,
                    const transformed_axis& axis,
                    std::size_t inner,
                    bool is_real)
        : d_request(request),
          d_axis(axis),
          d_size(request.shape[axis.index]),
          d_is_real(is_real)
    {
        // The other algorithms are defined by the whole length.
        const algorithm wanted = request.algorithm;
        d_halved = is_real && d_size % 2 == 0 && wanted != algorithm::direct &&
                   wanted != algorithm::radix4 && wanted != algorithm::rader;
        job.length = d_halved ? d_size / 2 : d_size;
        job.inner = inner;
        job.is_double = request.precision == precision::f64;
        job.algorithm = wanted;
        job.zoom_points = request.zoom ? request.zoom->points : 0;
        job.untangled = d_halved && !request.inverse;
        job.tangled = d_halved && request.inverse;
        ends.zoom = request.zoom;
    }

    void load_from(const side& in, program& whole)
    {
        const bool has_window = !d_axis.window.empty();
        ends.input = in.where;
        job.in = { bytes_of(in.format) * (in.split ? 2 : 1), in.count };
        job.look_ups = has_window ? 1 : 0;
        if (has_window) {
            ends.tables[kernels::window_weights] =
                table_maker(job.is_double).window(d_axis.window);
        }
        if (job.untangled && has_adjacent_pairs(in)) {
            ends.source = pair_stage("from_input", in, job.in, whole.input_alignment);
            wrap(ends.source, has_window, "windowed_pairs");
            return;
        }
        ends.source = stage("from_input", "joined", in);
        wrap(ends.source, has_window, "windowed");
        wrap(ends.source, job.untangled, "paired");
        if (!d_request.inverse) {
            return;
        }
        if (d_halved) {
            const auto fine = add_tangle_twiddles(ends.tables, job.length, job.is_double);
            wrap(ends.source, true, "tangled", job.length, fine);
            job.look_ups += 2;
            return;
        }
        wrap(ends.source, d_is_real, "hermitian", d_size);
        wrap(ends.source, d_axis.shift, "unshifted", d_size);
        wrap(ends.source, true, "load_conjugate");
    }

    void store_to(const side& out, program& whole)
    {
        const bool inverse = d_request.inverse;
        ends.output = out.where;
        job.out = { bytes_of(out.format) * (out.split ? 2 : 1), out.count };
        if (d_halved && inverse && has_adjacent_pairs(out)) {
            ends.sink = pair_stage("to_output", out, job.out, whole.output_alignment);
        } else {
            ends.sink = stage("to_output", "parted", out);
            wrap(ends.sink, d_halved && inverse, "unpaired");
        }
        if (out.where == buffer::ports) {
            ends.sink = detected(ends.sink, d_request.output);
            wrap(ends.sink, d_request.scale != 1, "scaled");
        }
        wrap(ends.sink, inverse, "store_conjugate");
        wrap(ends.sink, !inverse && d_axis.shift, "shifted", d_size);
        wrap(ends.sink, !inverse && d_is_real && !d_halved, "truncated", out.count);
    }

    axis_job job;
    axis_ends ends;

private:
    template <class... Arguments>
    static void
    wrap(std::string& stage, bool wanted, const char* name, const Arguments&... arguments)
    {
        if (wanted) {
            stage = instance(name, stage, arguments...);
        }
    }

    std::string stage(const char* name, const char* for_two_ports, const side& data) const
    {
        const auto on_port = [&](int port) {
            return port_stage(
                name, job.is_double, data.format, data.stride, job.inner, port);
        };
        return data.split ? instance(for_two_ports, on_port(0), on_port(1)) : on_port(0);
    }

    bool has_adjacent_pairs(const side& data) const
    {
        return job.inner == 1 && data.stride % 2 == 0;
    }

    /// Moves two real samples as one complex one.
    std::string pair_stage(const char* name,
                           const side& data,
                           sequence_end& end,
                           std::size_t& alignment) const
    {
        const sample_format pair = complex_format(d_request.precision);
        end = { bytes_of(pair), data.count / 2 };
        alignment = traits(pair).bytes;
        return port_stage(name, job.is_double, pair, data.stride / 2);
    }

    const transform_request& d_request;
    const transformed_axis& d_axis;
    std::size_t d_size;
    bool d_is_real;
    bool d_halved = false;
};

side port_side(const transform_request& request, bool is_complex)
{
    const bool split = is_complex && request.layout == layout::split;
    return { buffer::ports,
             is_complex && !split ? complex_format(request.precision)
                                  : real_format(request.precision),
             split };
}

side side_between_axes(const transform_request& request, std::size_t turn)
{
    return { turn % 2 == 0 ? buffer::between_0 : buffer::between_1,
             request.precision == precision::f64 ? sample_format::cf64
                                                 : sample_format::cf32 };
}

program build(route_planner& routes, const transform_request& request, int threads)
{
    const bool from_half = request.kind == transform_kind::half_to_real;
    const bool to_half = request.kind == transform_kind::real_to_half;
    const std::size_t real_axis = request.axes.back().index;

    // The real axis is taken first on the way to a half spectrum, and last from one.
    std::vector<transformed_axis> axes = request.axes;
    shape_list shape = request.shape;
    if (from_half) {
        shape[real_axis] = shape[real_axis] / 2 + 1;
    } else {
        std::reverse(axes.begin(), axes.end());
    }

    program whole;
    whole.scale = request.scale;
    side in = port_side(request, request.kind == transform_kind::complex || from_half);
    whole.input_bytes = product(shape) * traits(in.format).bytes;
    whole.input_stride =
        std::max(whole.input_bytes, request.stride * traits(in.format).bytes);

    for (std::size_t turn = 0; turn < axes.size(); ++turn) {
        const std::size_t index = axes[turn].index;
        const std::size_t size = request.shape[index];
        const std::size_t inner = product(shape, index + 1);
        const bool is_real = (from_half || to_half) && index == real_axis;
        require_capable(request.algorithm, size);

        in.count = shape[index];
        in.stride = std::max(in.count * inner, request.stride);
        shape[index] = request.zoom         ? request.zoom->points
                       : is_real && to_half ? size / 2 + 1
                                            : size;
        side out =
            turn + 1 < axes.size()
                ? side_between_axes(request, turn)
                : port_side(request, !from_half && request.output == output::complex);
        out.count = shape[index];
        out.stride = out.count * inner;
        whole.output_bytes = product(shape) * traits(out.format).bytes;
        if (out.where != buffer::ports) {
            whole.reserve(out.where, whole.output_bytes);
        }

        axis_translator axis(request, axes[turn], inner, is_real);
        axis.ends.outer = product(shape, 0, index);
        axis.load_from(in, whole);
        axis.store_to(out, whole);
        add_axis(whole,
                 axis.job,
                 widened(routes.transform(axis.job).value(), threads),
                 axis.ends);
        if (axis.job.length != size) {
            whole.description +=
                ", as pairs of " + std::to_string(size) + " real samples";
        }
        in = out;
    }
    return whole;
}

} // namespace

program plan_transform(route_planner& routes, const transform_request& request)
{
    return chained_if_faster(
        [&](route_planner& with, int threads) { return build(with, request, threads); },
        routes);
}

} // namespace gr::gpufft::plan
