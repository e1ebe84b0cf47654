// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/arguments.h"
#include "blocks/frame_block.h"
#include "plan/factors.h"
#include "plan/formats.h"

#include <gnuradio/gpufft/convert.h>
#include <gnuradio/gpufft/convolve.h>
#include <gnuradio/gpufft/identity.h>
#include <gnuradio/gpufft/math.h>
#include <gnuradio/gpufft/multiply.h>
#include <gnuradio/gpufft/reorder.h>

#include <stdexcept>

namespace gr::gpufft {
namespace {

using arguments::side_for;
using arguments::text;

template <class Block>
std::shared_ptr<Block> make_block(const std::string& name,
                                  const block_options& options,
                                  const stream::geometry& frames,
                                  plan::frame_request request)
{
    arguments::check(options);
    return gnuradio::make_block_sptr<Block>(
        "gpufft_" + name,
        std::make_shared<stream::frame_operation>(options, frames, std::move(request)));
}

stream::side
complex_side(std::size_t count, std::size_t size, const frame_options& options)
{
    return side_for(count, plan::complex_format(options.precision), size, options.ports);
}

stream::side real_side(std::size_t count, std::size_t size, const frame_options& options)
{
    return side_for(count, plan::real_format(options.precision), size, options.ports);
}

void require_one_input(const complex_values& fixed, const std::string& name)
{
    if (fixed.empty()) {
        throw std::invalid_argument("set_" + name + " needs a block that was made with " +
                                    name + ": this one takes a second input instead");
    }
}

void check_by(const complex_values& by, std::size_t size)
{
    if (by.size() != 1 && by.size() != size) {
        arguments::refuse(
            "the length of by", text(by.size()), "1 or " + text(size) + ", the size");
    }
}

void check_reference(const complex_values& reference, std::size_t size)
{
    if (reference.size() != size) {
        arguments::refuse(
            "the length of reference", text(reference.size()), text(size) + ", the size");
    }
}

class multiply_impl final : public frame_block<multiply, plan::product_request>
{
public:
    using frame_block::frame_block;

    void set_by(const complex_values& by) override
    {
        revise([&](plan::product_request& request) {
            require_one_input(request.by, "by");
            check_by(by, request.size);
            request.by = by;
        });
    }
};

class convolve_impl final : public frame_block<convolve, plan::convolution_request>
{
public:
    using frame_block::frame_block;

    void set_reference(const complex_values& reference) override
    {
        revise([&](plan::convolution_request& request) {
            require_one_input(request.reference, "reference");
            check_reference(reference, request.size);
            request.reference = reference;
        });
    }
};

double checked_exponent(double exponent, math_op op)
{
    arguments::finite("exponent", exponent);
    if (op != math_op::pow && exponent != math_options{}.exponent) {
        arguments::warn("math",
                        "exponent=" + text(exponent) +
                            " has no effect: it is only for the op 'pow'");
    }
    return exponent;
}

class math_impl final : public frame_block<math, plan::math_request>
{
public:
    using frame_block::frame_block;

    void set_exponent(double exponent) override
    {
        revise([&](plan::math_request& request) {
            request.exponent = checked_exponent(exponent, request.op);
        });
    }
};

} // namespace

multiply::sptr multiply::make(std::size_t size, const multiply_options& options)
{
    arguments::points(size);
    if (!options.by.empty()) {
        check_by(options.by, size);
    }
    return make_block<multiply_impl>(
        "multiply",
        options,
        { complex_side(options.by.empty() ? 2 : 1, size, options),
          complex_side(1, size, options) },
        plan::product_request{ size, options.by, options.conjugate, options.precision });
}

convolve::sptr convolve::make(std::size_t size, const convolve_options& options)
{
    arguments::points(size);
    if (!options.reference.empty()) {
        check_reference(options.reference, size);
    }
    return make_block<convolve_impl>(
        "convolve",
        options,
        { complex_side(options.reference.empty() ? 2 : 1, size, options),
          options.output == output::complex ? complex_side(1, size, options)
                                            : real_side(1, size, options) },
        plan::convolution_request{ size,
                                   options.reference,
                                   options.correlate,
                                   options.output,
                                   options.precision });
}

reorder::sptr
reorder::make(const shape& size, reorder_op op, const reorder_options& options)
{
    const std::size_t points = arguments::points(size);
    const bool transposes = op == reorder_op::transpose;
    if (size.lengths.size() != (transposes ? 2 : 1)) {
        arguments::refuse("size",
                          text(size),
                          transposes ? "(rows, columns) for transpose"
                                     : "one length for reverse and bit_reverse");
    }
    if (op == reorder_op::bit_reverse && !plan::is_power_of_two(points)) {
        arguments::refuse("size", text(size), "a power of two for bit_reverse");
    }
    const std::size_t columns = size.lengths.back();
    const stream::side both = complex_side(1, points, options);
    return make_block<frame_block<reorder, plan::reorder_request>>(
        "reorder",
        options,
        { both, both },
        plan::reorder_request{ op, points / columns, columns, options.precision });
}

convert::sptr convert::make(std::size_t size,
                            sample_format source,
                            sample_format target,
                            const convert_options& options)
{
    arguments::points(size);
    return make_block<frame_block<convert, plan::conversion_request>>(
        "convert",
        options,
        { side_for(1, source, size, options.ports),
          side_for(1, target, size, options.ports) },
        plan::conversion_request{ size, source, target });
}

math::sptr math::make(std::size_t size, math_op op, const math_options& options)
{
    arguments::points(size);
    checked_exponent(options.exponent, op);
    const bool is_binary = op == math_op::add || op == math_op::subtract ||
                           op == math_op::multiply || op == math_op::divide ||
                           op == math_op::dot;
    const bool reduces = op == math_op::length || op == math_op::dot;
    return make_block<math_impl>(
        "math",
        options,
        { real_side(is_binary ? 2 : 1, size, options),
          real_side(1, reduces ? 1 : size, options) },
        plan::math_request{ size, op, options.exponent, options.precision });
}

identity::sptr identity::make(std::size_t size, const identity_options& options)
{
    arguments::points(size);
    return make_block<frame_block<identity, plan::identity_request>>(
        "identity",
        options,
        { side_for(0, options.format, size, options.ports),
          side_for(1, options.format, size, options.ports) },
        plan::identity_request{ size, options.format });
}

} // namespace gr::gpufft
