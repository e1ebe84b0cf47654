// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/request/requests.h"

#include <algorithm>

namespace gr::gpufft::plan {

namespace {

std::vector<port_shape>
ports(std::size_t count, sample_format format, std::size_t samples)
{
    return { count, port_shape(format, samples) };
}

/// The samples in a frame on the complex side of a real transform.
std::size_t half_points(const transform_request& request)
{
    const std::size_t halved = request.shape[request.axes.back().index];
    return product(request.shape) / halved * (halved / 2 + 1);
}

/// An array is a setting only where there is one.
template <class Values>
settings if_any(const char* name, const Values& array)
{
    return array.empty() ? settings{} : settings{ { name, array } };
}

} // namespace

sample_format transform_request::input_format() const
{
    const bool is_real =
        kind == transform_kind::real_to_half || kind == transform_kind::real_to_full;
    return is_real ? real_format(precision) : complex_format(precision);
}

sample_format transform_request::output_format() const
{
    return kind == transform_kind::half_to_real ? real_format(precision)
                                                : format_of(output, precision);
}

framing transform_request::framing() const
{
    const auto ports_for = [this](sample_format format, std::size_t samples) {
        return traits(format).is_complex && layout == layout::split
                   ? ports(2, real_format(precision), samples)
                   : ports(1, format, samples);
    };
    const std::size_t points = product(shape);
    const std::size_t packed =
        kind == transform_kind::half_to_real ? half_points(*this) : points;
    const std::size_t results = zoom ? zoom->points
                                : kind == transform_kind::real_to_half
                                    ? half_points(*this)
                                    : points;
    plan::framing cuts{ ports_for(input_format(), std::max(packed, stride)),
                        ports_for(output_format(), results) };
    cuts.padding = cuts.inputs.front().samples - packed;
    cuts.is_split = cuts.inputs.size() == 2;
    cuts.reads_piecemeal = algorithm == algorithm::direct;
    return cuts;
}

settings transform_request::settings() const
{
    plan::settings live;
    for (const transformed_axis& axis : axes) {
        if (!axis.window.empty()) {
            live.set(axis.window_setting(), axis.window);
        }
    }
    if (zoom) {
        live.set("band", real_values{ zoom->first, zoom->last });
    }
    return live;
}

framing convolution_request::framing() const
{
    return { ports(reference.empty() ? 2 : 1, complex_format(precision), size),
             ports(1, format_of(output, precision), size) };
}

settings convolution_request::settings() const { return if_any("reference", reference); }

/// As in the stock filter, an output waits for all its 'decimation' inputs.
framing filter_request::framing() const
{
    plan::framing cuts{
        ports(1, format, 1), ports(1, format, 1), taps.size() - 1 + decimation, decimation
    };
    cuts.lead = taps.size() - 1;
    // Each batch ends in a part-filled FFT block, so it should hold several of them.
    cuts.efficient_length = 16 * taps.size();
    return cuts;
}

settings filter_request::settings() const { return { { "taps", taps } }; }

framing product_request::framing() const
{
    return { ports(by.empty() ? 2 : 1, complex_format(precision), size),
             ports(1, complex_format(precision), size) };
}

settings product_request::settings() const { return if_any("by", by); }

framing reorder_request::framing() const
{
    const auto both = ports(1, complex_format(precision), rows * columns);
    return { both, both };
}

framing conversion_request::framing() const
{
    return { ports(1, source, size), ports(1, target, size) };
}

std::size_t math_request::inputs() const
{
    return op == math_op::add || op == math_op::subtract || op == math_op::multiply ||
                   op == math_op::divide || op == math_op::dot
               ? 2
               : 1;
}

std::size_t math_request::results() const
{
    return op == math_op::length || op == math_op::dot ? 1 : size;
}

framing math_request::framing() const
{
    return { ports(inputs(), real_format(precision), size),
             ports(1, real_format(precision), results()) };
}

settings math_request::settings() const
{
    return op == math_op::pow && !squares() ? plan::settings{ { "exponent", exponent } }
                                            : plan::settings{};
}

framing identity_request::framing() const { return { {}, ports(1, format, size) }; }

bool spectrum_request::is_double() const
{
    return traits(input).is_double || precision == precision::f64;
}

framing spectrum_request::framing() const
{
    plan::framing cuts{ ports(1, input, 1),
                        ports(detectors.size(), real_format(precision), bins()),
                        window.size(),
                        hop,
                        average };
    cuts.efficient_length = window.size();
    cuts.reads_piecemeal = true;
    return cuts;
}

settings spectrum_request::settings() const
{
    return { { "window", window },
             { "hop", static_cast<double>(hop) },
             { "count", static_cast<double>(average) },
             { "alpha", alpha } };
}

} // namespace gr::gpufft::plan
