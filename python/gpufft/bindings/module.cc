// SPDX-License-Identifier: GPL-3.0-or-later
#include "bindings.h"
#include "docstrings.h"

#include <gnuradio/gpufft/devices.h>
#include <pybind11/stl.h>

PYBIND11_MODULE(gpufft_python, module)
{
    using namespace gr::gpufft;
    using namespace gr::gpufft::python;

    // That registers the base classes.
    py::module_::import("gnuradio.gr");
    finish_calls_before_exit();

    module.def("devices", &devices, py::call_guard<released_gil>(),
               "Lists the devices, \"cpu\" last. An entry's first word selects it.");

    py::class_<block, gr::block, gr::basic_block, std::shared_ptr<block>>(module, "block",
                                                                          docs::block)
        .def("device", &block::device, "Where the block runs.")
        .def("plan", &block::plan, "The algorithm and its passes.")
        .def("error", &block::error, "Why the block failed; empty unless it has.")
        .def("bytes_uploaded", &block::bytes_uploaded,
             "The input sent to the device so far.")
        .def("bytes_downloaded", &block::bytes_downloaded,
             "The output fetched from the device so far.");

    bind_transforms(module);
    bind_spectrum(module);
    bind_vector_operations(module);
    bind_drop_ins(module);
}
