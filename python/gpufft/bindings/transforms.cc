// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"
#include "docstrings.h"

#include <gnuradio/gpufft/bluestein.h>
#include <gnuradio/gpufft/fft.h>
#include <gnuradio/gpufft/irfft.h>
#include <gnuradio/gpufft/rfft.h>
#include <gnuradio/gpufft/spectrum.h>

namespace gr::gpufft::python {
namespace {

template <class Options>
void read_framing(Options& options, argument scaling, argument parts, argument stride)
{
    options.norm = scaling.is_none() ? norm::backward : to_choice<norm>("norm", scaling);
    options.layout = to_choice<layout>("layout", parts);
    options.stride = unless_none(to_count, "stride", stride).value_or(0);
}

void read_axes(transform_options& options, argument method, argument axes)
{
    options.algorithm = to_choice<algorithm>("algorithm", method);
    if (!axes.is_none()) {
        options.axes = each(to_int, "axes", axes);
    }
}

void read_analysis(analysis_options& options, argument windows, argument result)
{
    if (is_per_axis(windows)) {
        options.axis_windows = to_windows(windows);
    } else {
        options.window = to_window(windows);
    }
    options.output = to_choice<output>("output", result);
}

template <class Block>
void set_any_window(Block& self, argument windows)
{
    if (is_per_axis(windows)) {
        without_gil(&Block::set_axis_windows, self, to_windows(windows));
    } else {
        without_gil(&Block::set_window, self, to_window(windows));
    }
}

std::pair<double, double> to_band(const char* name, argument value)
{
    if (has_elements(value) && py::len(value) != 2) {
        throw py::value_error("band must be two frequencies, (f0, f1), not " +
                              std::to_string(py::len(value)));
    }
    limit_length(name, count_of(value), 2);
    const std::vector<double> edges = to_numbers<double>(name, value);
    if (edges.size() != 2) {
        throw py::value_error("band must be two frequencies, (f0, f1)");
    }
    return { edges[0], edges[1] };
}

std::optional<double> to_optional_real(const char* name, argument value)
{
    return unless_none(to_real, name, value);
}

fft::sptr make_fft(argument size, argument inverse, argument window, argument shift,
                   argument norm, argument output, argument algorithm, argument axes,
                   argument layout, argument stride, argument precision, argument ports,
                   argument device, argument batch)
{
    auto options = frame_options_from<fft_options>(precision, ports, device, batch);
    read_framing(options, norm, layout, stride);
    read_axes(options, algorithm, axes);
    read_analysis(options, window, output);
    options.inverse = to_bool("inverse", inverse);
    if (has_elements(shift)) {
        options.axis_shifts = each(to_bool, "shift", shift);
    } else {
        options.shift = to_bool("shift", shift);
    }
    return without_gil(fft::make, to_shape(size), options);
}

rfft::sptr make_rfft(argument size, argument window, argument norm, argument output,
                     argument algorithm, argument axes, argument layout, argument stride,
                     argument precision, argument ports, argument device, argument batch)
{
    auto options = frame_options_from<rfft_options>(precision, ports, device, batch);
    read_framing(options, norm, layout, stride);
    read_axes(options, algorithm, axes);
    read_analysis(options, window, output);
    return without_gil(rfft::make, to_shape(size), options);
}

irfft::sptr make_irfft(argument size, argument norm, argument algorithm, argument axes,
                       argument layout, argument stride, argument precision,
                       argument ports, argument device, argument batch)
{
    auto options = frame_options_from<irfft_options>(precision, ports, device, batch);
    read_framing(options, norm, layout, stride);
    read_axes(options, algorithm, axes);
    return without_gil(irfft::make, to_shape(size), options);
}

bluestein::sptr make_bluestein(argument size, argument inverse, argument window,
                               argument shift, argument norm, argument result,
                               argument points, argument band, argument sample_rate,
                               argument layout, argument stride, argument precision,
                               argument ports, argument device, argument batch)
{
    auto options = frame_options_from<bluestein_options>(precision, ports, device, batch);
    read_framing(options, norm, layout, stride);
    options.inverse = to_bool("inverse", inverse);
    options.window = to_window(window);
    options.shift = to_bool("shift", shift);
    options.output = to_choice<output>("output", result);
    options.points = unless_none(to_count, "points", points);
    options.band = unless_none(to_band, "band", band);
    options.sample_rate = to_optional_real("sample_rate", sample_rate);
    return without_gil(bluestein::make, to_count("size", size), options);
}

spectrum::sptr make_spectrum(argument size, argument input, argument window, argument hop,
                             argument average, argument detectors, argument unit,
                             argument db, argument sample_rate, argument shift,
                             argument alpha, argument reset_tag, argument numbers,
                             argument device, argument batch)
{
    auto options = block_options_from<spectrum_options>(device, batch);
    options.input = to_choice<sample_format>("input", input);
    options.window = to_window(window);
    options.hop = unless_none(to_count, "hop", hop);
    options.average = to_count("average", average);
    options.detectors = each(to_choice<detector>, "detector", detectors);
    options.scale = to_choice<scale>("scale", unit);
    options.db = to_bool("db", db);
    options.sample_rate = to_real("sample_rate", sample_rate);
    options.shift = to_bool("shift", shift);
    options.alpha = to_optional_real("alpha", alpha);
    options.reset_tag = unless_none(to_text, "reset_tag", reset_tag).value_or("");
    options.precision = to_choice<precision>("precision", numbers);
    return without_gil(spectrum::make, to_count("size", size), options);
}

} // namespace

void bind_transforms(py::module_& module)
{
    const py::kw_only keywords;
    const py::arg size("size");
    const auto inverse = "inverse"_a = false;
    const auto window = "window"_a = py::none();
    const auto shift = "shift"_a = false;
    const auto norm = "norm"_a = "backward";
    const auto output = "output"_a = "complex";
    const auto algorithm = "algorithm"_a = "auto";
    const auto axes = "axes"_a = py::none();
    const auto layout = "layout"_a = "interleaved";
    const auto stride = "stride"_a = py::none();
    const auto precision = "precision"_a = "f32";

    def_frame_block<fft>(module, "fft", docs::fft, make_fft, size, keywords, inverse,
                         window, shift, norm, output, algorithm, axes, layout, stride,
                         precision)
        .def("set_window", set_any_window<fft>, "window"_a, docs::set_window);
    def_frame_block<rfft>(module, "rfft", docs::rfft, make_rfft, size, keywords, window,
                          norm, output, algorithm, axes, layout, stride, precision)
        .def("set_window", set_any_window<rfft>, "window"_a, docs::set_window);
    def_frame_block<irfft>(module, "irfft", docs::irfft, make_irfft, size, keywords, norm,
                           algorithm, axes, layout, stride, precision);
    auto zoom = def_frame_block<bluestein>(
        module, "bluestein", docs::bluestein, make_bluestein, size, keywords, inverse,
        window, shift, norm, output, "points"_a = py::none(), "band"_a = py::none(),
        "sample_rate"_a = py::none(), layout, stride, precision);
    def_setter(zoom, "set_window", &bluestein::set_window, "window", window_argument,
               docs::set_window);
    def_setter(
        zoom, "set_band",
        [](bluestein& self, auto band) { self.set_band(band.first, band.second); },
        "band", to_band, "Moves the zoom to (f0, f1), between two frames.");
    def_setter(zoom, "set_sample_rate", &bluestein::set_sample_rate, "sample_rate",
               to_optional_real, "Changes the rate; the band stays as it was given.");
}

void bind_spectrum(py::module_& module)
{
    auto bound = def_block<spectrum>(
        module, "spectrum", docs::spectrum, make_spectrum, "size"_a, "input"_a = "cf32",
        "window"_a = "hann", "hop"_a = py::none(), "average"_a = 1, "detector"_a = "mean",
        "scale"_a = "power", "db"_a = true, "sample_rate"_a = 1.0, "shift"_a = true,
        "alpha"_a = py::none(), "reset_tag"_a = "", py::kw_only(), "precision"_a = "f32");
    def_setter(bound, "set_window", &spectrum::set_window, "window", window_argument,
               "Changes the window, between two frames. Another length is also a reset.");
    def_setter(bound, "set_average", &spectrum::set_average, "average", to_count,
               "Changes the frames in each output, and drops the unfinished average.");
    def_setter(bound, "set_alpha", &spectrum::set_alpha, "alpha", to_optional_real,
               "Changes the smoothing; None turns it off.");
    def_setter(bound, "set_sample_rate", &spectrum::set_sample_rate, "sample_rate",
               to_real, "Changes the rate by which a density is scaled.");
}

} // namespace gr::gpufft::python
