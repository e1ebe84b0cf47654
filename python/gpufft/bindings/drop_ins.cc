// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"
#include "docstrings.h"
#include "plan/requests.h"

#include <gnuradio/gpufft/fft_filter.h>
#include <gnuradio/gpufft/fft_v.h>
#include <gnuradio/gpufft/logpwrfft.h>
#include <pybind11/complex.h>
#include <pybind11/stl.h>

namespace gr::gpufft::python {
namespace {

template <class Block>
void def_nthreads(block_class<Block>& bound)
{
    def_setter(bound, "set_nthreads", &Block::set_nthreads, "n", to_int,
               "Has no effect.");
    bound.def("nthreads", &Block::nthreads, "The number last set.");
}

std::vector<float> to_stock_window(const char* name, argument value)
{
    return value.is_none() ? std::vector<float>{} : to_numbers<float>(name, value);
}

template <class Block>
void bind_fft_v(py::module_& module, const char* name)
{
    const auto make = [](argument size, argument forward, argument window, argument shift,
                         argument nthreads, argument device, argument batch) {
        return without_gil(Block::make, to_int("fft_size", size),
                           to_bool("forward", forward), to_stock_window("window", window),
                           to_bool("shift", shift), to_int("nthreads", nthreads),
                           block_options_from<block_options>(device, batch));
    };
    auto bound =
        def_block<Block>(module, name, docs::fft_v, make, "fft_size"_a, "forward"_a,
                         "window"_a, "shift"_a = false, "nthreads"_a = 1, py::kw_only());
    def_setter(bound, "set_window", &Block::set_window, "window", to_stock_window,
               "Changes the window, between two frames. False if its length is wrong.");
    def_nthreads(bound);
}

std::vector<float> call_window(argument win, int size)
{
    // The block refuses a bad size in its own words.
    if (win.is_none() || size < 1 || static_cast<std::size_t>(size) > plan::max_points) {
        return {};
    }
    if (PyCallable_Check(win.ptr()) == 0) {
        throw py::type_error("win must be a function of fft_size, or None, not a " +
                             py::type::of(win).attr("__name__").cast<std::string>());
    }
    return to_numbers<float>("the result of win", win(size));
}

template <class Block>
void bind_logpwrfft(py::module_& module, const char* name)
{
    const auto make = [](argument sample_rate, argument fft_size, argument ref_scale,
                         argument frame_rate, argument avg_alpha, argument average,
                         argument win, argument shift, argument device, argument batch) {
        const int size = to_int("fft_size", fft_size);
        return without_gil(Block::make, to_real("sample_rate", sample_rate), size,
                           to_real("ref_scale", ref_scale),
                           to_real("frame_rate", frame_rate),
                           to_real("avg_alpha", avg_alpha), to_bool("average", average),
                           call_window(win, size), to_bool("shift", shift),
                           block_options_from<block_options>(device, batch));
    };
    auto bound = def_block<Block>(module, name, docs::logpwrfft, make, "sample_rate"_a,
                                  "fft_size"_a, "ref_scale"_a, "frame_rate"_a,
                                  "avg_alpha"_a, "average"_a, "win"_a = py::none(),
                                  "shift"_a = false, py::kw_only());
    def_setter(bound, "set_decimation", &Block::set_decimation, "decim", to_real,
               "Uses one frame in this many.");
    def_setter(bound, "set_vec_rate", &Block::set_vec_rate, "vec_rate", to_real,
               "Sets the decimation for this many outputs a second.");
    def_setter(bound, "set_sample_rate", &Block::set_sample_rate, "sample_rate", to_real,
               "Sets the decimation for this input rate.");
    def_setter(bound, "set_average", &Block::set_average, "average", to_bool,
               "Turns the smoothing on or off.");
    def_setter(bound, "set_avg_alpha", &Block::set_avg_alpha, "avg_alpha", to_real,
               "Sets the weight of each new frame, from 0 to 1.");
    bound.def("decimation", &Block::decimation, "One frame in this many is used.")
        .def("frame_rate", &Block::frame_rate, "The outputs a second.")
        .def("sample_rate", &Block::sample_rate, "The input samples a second.")
        .def("average", &Block::average, "Whether smoothing is on.")
        .def("avg_alpha", &Block::avg_alpha, "The weight of each new frame.");
}

template <class Sample, class Tap>
void bind_fft_filter(py::module_& module, const char* name)
{
    using filter = fft_filter<Sample, Tap>;
    const auto make = [](argument decimation, argument taps, argument nthreads,
                         argument device, argument batch) {
        return without_gil(filter::make, to_int("decimation", decimation),
                           to_numbers<Tap>("taps", taps), to_int("nthreads", nthreads),
                           block_options_from<block_options>(device, batch));
    };
    auto bound = def_block<filter>(module, name, docs::fft_filter, make, "decimation"_a,
                                   "taps"_a, "nthreads"_a = 1, py::kw_only());
    def_setter(
        bound, "set_taps", &filter::set_taps, "taps", to_numbers<Tap>,
        "Changes the taps and keeps the history. Longer taps see zeros beyond it.");
    bound.def("taps", &filter::taps, "The taps last set.")
        .def("decimation", &filter::decimation, "The inputs for each output.");
    def_nthreads(bound);
}

} // namespace

void bind_drop_ins(py::module_& module)
{
    bind_fft_v<fft_vcc>(module, "fft_vcc");
    bind_fft_v<fft_vfc>(module, "fft_vfc");
    bind_logpwrfft<logpwrfft_c>(module, "logpwrfft_c");
    bind_logpwrfft<logpwrfft_f>(module, "logpwrfft_f");
    bind_fft_filter<gr_complex, gr_complex>(module, "fft_filter_ccc");
    bind_fft_filter<gr_complex, float>(module, "fft_filter_ccf");
    bind_fft_filter<float, float>(module, "fft_filter_fff");
}

} // namespace gr::gpufft::python
