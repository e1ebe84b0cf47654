// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "conversions.h"
#include "gil.h"

#include <gnuradio/gpufft/block.h>

#include <memory>

namespace gr::gpufft::python {

using namespace py::literals;

void bind_transforms(py::module_& module);
void bind_spectrum(py::module_& module);
void bind_vector_operations(py::module_& module);
void bind_drop_ins(py::module_& module);

template <class Block>
using block_class = py::class_<Block, block, std::shared_ptr<Block>>;

template <class Options>
Options block_options_from(argument device, argument batch_bytes)
{
    Options options;
    options.device = to_text("device", device);
    options.batch_bytes = to_count("batch_bytes", batch_bytes);
    return options;
}

template <class Options>
Options port_options_from(argument kind, argument device, argument batch_bytes)
{
    auto options = block_options_from<Options>(device, batch_bytes);
    options.ports = to_choice<ports>("ports", kind);
    return options;
}

template <class Options>
Options frame_options_from(argument numbers, argument kind, argument device,
                           argument batch_bytes)
{
    auto options = port_options_from<Options>(kind, device, batch_bytes);
    options.precision = to_choice<precision>("precision", numbers);
    return options;
}

/// Binds a class whose constructor takes the named arguments, then device and
/// batch_bytes.
template <class Block, class Make, class... Names>
block_class<Block> def_block(py::module_& module, const char* name, const char* doc,
                             Make make, const Names&... names)
{
    block_class<Block> bound(module, name, doc);
    bound.def(py::init(make), names..., "device"_a = "auto", "batch_bytes"_a = 0);
    return bound;
}

/// The same, with ports before device.
template <class Block, class... Values>
block_class<Block> def_frame_block(Values&&... values)
{
    return def_block<Block>(std::forward<Values>(values)..., "ports"_a = "vector");
}

/// Binds a method of one argument, which 'convert' makes of its name and Python value.
template <class Class, class Setter, class Convert>
void def_setter(Class& bound, const char* method, Setter setter, const char* name,
                Convert convert, const char* doc)
{
    bound.def(
        method,
        [=](typename Class::type& self, argument value) {
            return without_gil(setter, self, convert(name, value));
        },
        py::arg(name), doc);
}

inline window window_argument(const char* /*name*/, argument value)
{
    return to_window(value);
}

} // namespace gr::gpufft::python
