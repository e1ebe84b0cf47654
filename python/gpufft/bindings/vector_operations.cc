// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"
#include "docstrings.h"

#include <gnuradio/gpufft/convert.h>
#include <gnuradio/gpufft/convolve.h>
#include <gnuradio/gpufft/identity.h>
#include <gnuradio/gpufft/math.h>
#include <gnuradio/gpufft/multiply.h>
#include <gnuradio/gpufft/reorder.h>

namespace gr::gpufft::python {
namespace {

multiply::sptr make_multiply(argument size, argument by, argument conjugate,
                             argument precision, argument ports, argument device,
                             argument batch)
{
    auto options = frame_options_from<multiply_options>(precision, ports, device, batch);
    options.by = unless_none(to_factors, "by", by).value_or(complex_values{});
    options.conjugate = to_bool("conjugate", conjugate);
    return without_gil(multiply::make, to_count("size", size), options);
}

convolve::sptr make_convolve(argument size, argument reference, argument correlate,
                             argument result, argument precision, argument ports,
                             argument device, argument batch)
{
    auto options = frame_options_from<convolve_options>(precision, ports, device, batch);
    options.reference =
        unless_none(to_factors, "reference", reference).value_or(complex_values{});
    options.correlate = to_bool("correlate", correlate);
    options.output = to_choice<output>("output", result);
    return without_gil(convolve::make, to_count("size", size), options);
}

reorder::sptr make_reorder(argument size, argument op, argument precision, argument ports,
                           argument device, argument batch)
{
    return without_gil(
        reorder::make, to_shape(size), to_choice<reorder_op>("op", op),
        frame_options_from<reorder_options>(precision, ports, device, batch));
}

convert::sptr make_convert(argument size, argument source, argument target,
                           argument ports, argument device, argument batch)
{
    return without_gil(convert::make, to_count("size", size),
                       to_choice<sample_format>("source", source),
                       to_choice<sample_format>("target", target),
                       port_options_from<convert_options>(ports, device, batch));
}

math::sptr make_math(argument size, argument op, argument exponent, argument precision,
                     argument ports, argument device, argument batch)
{
    auto options = frame_options_from<math_options>(precision, ports, device, batch);
    options.exponent = to_real("exponent", exponent);
    return without_gil(math::make, to_count("size", size), to_choice<math_op>("op", op),
                       options);
}

identity::sptr make_identity(argument size, argument format, argument ports,
                             argument device, argument batch)
{
    auto options = port_options_from<identity_options>(ports, device, batch);
    options.format = to_choice<sample_format>("format", format);
    return without_gil(identity::make, to_count("size", size), options);
}

} // namespace

void bind_vector_operations(py::module_& module)
{
    const py::kw_only keywords;
    const py::arg size("size");
    const auto precision = "precision"_a = "f32";

    auto product = def_frame_block<multiply>(module, "multiply", docs::multiply,
                                             make_multiply, size, "by"_a = py::none(),
                                             "conjugate"_a = false, keywords, precision);
    def_setter(product, "set_by", &multiply::set_by, "by", to_factors,
               "Changes the second factor, between two frames.");
    auto convolution =
        def_frame_block<convolve>(module, "convolve", docs::convolve, make_convolve, size,
                                  "reference"_a = py::none(), "correlate"_a = false,
                                  "output"_a = "complex", keywords, precision);
    def_setter(convolution, "set_reference", &convolve::set_reference, "reference",
               to_factors, "Changes the reference, between two frames.");
    def_frame_block<reorder>(module, "reorder", docs::reorder, make_reorder, size, "op"_a,
                             keywords, precision);
    def_frame_block<convert>(module, "convert", docs::convert, make_convert, size,
                             "source"_a, "target"_a, keywords);
    auto function =
        def_frame_block<math>(module, "math", docs::math, make_math, size, "op"_a,
                              "exponent"_a = 2.0, keywords, precision);
    def_setter(function, "set_exponent", &math::set_exponent, "exponent", to_real,
               "Changes the exponent of pow, between two frames.");
    def_frame_block<identity>(module, "identity", docs::identity, make_identity, size,
                              "format"_a = "cf32", keywords);
}

} // namespace gr::gpufft::python
