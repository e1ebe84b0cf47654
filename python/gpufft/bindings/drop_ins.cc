// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"
#include "blocks/arguments.h"
#include "docstrings.h"
#include "plan/requests.h"

#include <gnuradio/gpufft/fft_filter.h>
#include <gnuradio/gpufft/fft_v.h>
#include <gnuradio/gpufft/logpwrfft.h>
#include <pybind11/complex.h>
#include <pybind11/stl.h>

#include <cmath>

namespace gr::gpufft::python {
namespace {

/// Also takes whatever pybind11 converts for the stock blocks, such as None for False.
template <class Value>
Value as_stock(Value (*convert)(const char*, argument), const char* name, argument value)
{
    try {
        return convert(name, value);
    } catch (const py::builtin_exception&) {
        py::detail::make_caster<Value> stock;
        if (!stock.load(value, true)) {
            throw;
        }
        return py::detail::cast_op<Value>(std::move(stock));
    }
}

int to_stock_int(const char* name, argument value)
{
    return as_stock(to_int, name, value);
}

double to_stock_real(const char* name, argument value)
{
    return as_stock(to_real, name, value);
}

/// For what the stock blocks only test with "if".
bool to_truth(const char* /*name*/, argument value) { return py::bool_(value); }

/// The stock block does not look at avg_alpha until it averages.
double to_avg_alpha(const char* name, argument value)
{
    return value.is_none() ? std::nan("") : to_stock_real(name, value);
}

template <class Tap>
std::vector<Tap> to_taps(const char* name, argument value)
{
    limit_length(name, count_of(value), arguments::max_taps);
    return as_stock(to_numbers<Tap>, name, value);
}

template <class Block>
void def_nthreads(block_class<Block>& bound)
{
    def_setter(bound, "set_nthreads", &Block::set_nthreads, "n", to_stock_int,
               "Has no effect.");
    bound.def("nthreads", &Block::nthreads, "The number last set.");
}

std::vector<float> to_stock_window(const char* name, argument value)
{
    if (value.is_none()) {
        return {};
    }
    if (const std::size_t count = count_of(value); count > plan::max_points) {
        // As the stock block's, for any wrong length.
        throw std::runtime_error("the length of window must be the fft_size, at most " +
                                 std::to_string(plan::max_points) + ", not " +
                                 std::to_string(count));
    }
    return as_stock(to_numbers<float>, name, value);
}

template <class Block>
void bind_fft_v(py::module_& module, const char* name)
{
    const auto make = [](argument size, argument forward, argument window, argument shift,
                         argument nthreads, argument device, argument batch) {
        return without_gil(
            Block::make, to_stock_int("fft_size", size), to_truth("forward", forward),
            to_stock_window("window", window), as_stock(to_bool, "shift", shift),
            to_stock_int("nthreads", nthreads),
            block_options_from<block_options>(device, batch));
    };
    auto bound =
        def_block<Block>(module, name, docs::fft_v, make, "fft_size"_a, "forward"_a,
                         "window"_a, "shift"_a = false, "nthreads"_a = 1, py::kw_only());
    bound.def(
        "set_window",
        [](Block& self, argument window) {
            return count_of(window) <= plan::max_points &&
                   without_gil(&Block::set_window, self,
                               to_stock_window("window", window));
        },
        "window"_a,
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
    const py::object window = win(size);
    limit_length("the window from win", count_of(window), plan::max_points);
    return as_stock(to_numbers<float>, "the result of win", window);
}

template <class Block>
void bind_logpwrfft(py::module_& module, const char* name)
{
    const auto make = [](argument sample_rate, argument fft_size, argument ref_scale,
                         argument frame_rate, argument avg_alpha, argument average,
                         argument win, argument shift, argument device, argument batch) {
        const int size = to_stock_int("fft_size", fft_size);
        return without_gil(Block::make, to_stock_real("sample_rate", sample_rate), size,
                           to_stock_real("ref_scale", ref_scale),
                           to_stock_real("frame_rate", frame_rate),
                           to_avg_alpha("avg_alpha", avg_alpha),
                           to_truth("average", average), call_window(win, size),
                           as_stock(to_bool, "shift", shift),
                           block_options_from<block_options>(device, batch));
    };
    auto bound = def_block<Block>(module, name, docs::logpwrfft, make, "sample_rate"_a,
                                  "fft_size"_a, "ref_scale"_a, "frame_rate"_a,
                                  "avg_alpha"_a, "average"_a, "win"_a = py::none(),
                                  "shift"_a = false, py::kw_only());
    def_setter(bound, "set_decimation", &Block::set_decimation, "decim", to_stock_real,
               "Uses one frame in this many.");
    def_setter(bound, "set_vec_rate", &Block::set_vec_rate, "vec_rate", to_stock_real,
               "Sets the decimation for this many outputs a second.");
    def_setter(bound, "set_sample_rate", &Block::set_sample_rate, "sample_rate",
               to_stock_real, "Sets the decimation for this input rate.");
    def_setter(bound, "set_average", &Block::set_average, "average", to_truth,
               "Turns the smoothing on or off.");
    def_setter(bound, "set_avg_alpha", &Block::set_avg_alpha, "avg_alpha", to_avg_alpha,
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
        return without_gil(filter::make, to_stock_int("decimation", decimation),
                           to_taps<Tap>("taps", taps), to_stock_int("nthreads", nthreads),
                           block_options_from<block_options>(device, batch));
    };
    auto bound = def_block<filter>(module, name, docs::fft_filter, make, "decimation"_a,
                                   "taps"_a, "nthreads"_a = 1, py::kw_only());
    def_setter(
        bound, "set_taps", &filter::set_taps, "taps", to_taps<Tap>,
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
