// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/request_block.h"

#include <gnuradio/gpufft/convert.h>
#include <gnuradio/gpufft/convolve.h>
#include <gnuradio/gpufft/identity.h>
#include <gnuradio/gpufft/integrate.h>
#include <gnuradio/gpufft/multiply.h>
#include <gnuradio/gpufft/reorder.h>

#include <stdexcept>

namespace gr::gpufft {
namespace {

using arguments::text;

void require_one_input(const plan::complex_values& fixed, const std::string& name)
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

void check_reference(const complex_values& reference, std::size_t rows, std::size_t size)
{
    if (rows != 1 && reference.size() % rows == 0 && reference.size() != rows * size) {
        arguments::refuse("the length of each row of reference",
                          text(reference.size() / rows),
                          text(size) + ", the size");
    }
    if (reference.size() != rows * size) {
        arguments::refuse("the length of reference",
                          text(reference.size()),
                          rows == 1 ? text(size) + ", the size"
                                    : text(rows) + " rows of " + text(size));
    }
}

class multiply_impl final : public request_block<multiply, plan::product_request>
{
public:
    using request_block::request_block;

    void set_by(const complex_values& by) override
    {
        revise([&](plan::product_request& request) {
            require_one_input(request.by, "by");
            check_by(by, request.size);
            request.by = by;
        });
    }
};

class convolve_impl final : public request_block<convolve, plan::convolution_request>
{
public:
    using request_block::request_block;

    void set_reference(const complex_values& reference) override
    {
        set_references(reference, request().rows());
    }

    void set_references(const complex_values& reference, std::size_t rows) override
    {
        revise([&](plan::convolution_request& request) {
            require_one_input(request.reference, "reference");
            if (rows != request.rows()) {
                arguments::refuse("the number of rows in reference",
                                  text(rows),
                                  text(request.rows()) + ", as when the block was made");
            }
            check_reference(reference, request.rows(), request.size);
            request.reference = reference;
        });
    }
};

std::size_t checked_count(std::size_t count)
{
    return arguments::in_range("count", count, 1, arguments::max_count);
}

class integrate_impl final : public request_block<integrate, plan::integration_request>
{
public:
    using request_block::request_block;

    void set_count(std::size_t count) override
    {
        revise(
            [&](plan::integration_request& next) { next.count = checked_count(count); });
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
        plan::product_request{ size, options.by, options.conjugate, options.precision },
        { options.ports });
}

convolve::sptr convolve::make(std::size_t size, const convolve_options& options)
{
    arguments::points(size);
    arguments::in_range(
        "the number of references", options.references, 1, plan::max_points / size);
    if (!options.reference.empty() || options.references != 1) {
        check_reference(options.reference, options.references, size);
    }
    return make_block<convolve_impl>("convolve",
                                     options,
                                     plan::convolution_request{ size,
                                                                options.reference,
                                                                options.correlate,
                                                                options.output,
                                                                options.precision },
                                     { options.ports });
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
    return make_block<request_block<reorder, plan::reorder_request>>(
        "reorder",
        options,
        plan::reorder_request{ op, points / columns, columns, options.precision },
        { options.ports });
}

convert::sptr convert::make(std::size_t size,
                            sample_format source,
                            sample_format target,
                            const convert_options& options)
{
    arguments::points(size);
    if (options.part != part::real &&
        (!plan::traits(source).is_complex || plan::traits(target).is_complex)) {
        throw std::invalid_argument(
            std::string("part is for a complex source and a real target, not ") +
            plan::traits(source).name + " to " + plan::traits(target).name);
    }
    return make_block<request_block<convert, plan::conversion_request>>(
        "convert",
        options,
        plan::conversion_request{ size, source, target, options.part },
        { options.ports });
}

integrate::sptr
integrate::make(std::size_t size, std::size_t count, const integrate_options& options)
{
    const plan::integration_request request{
        arguments::points(size), checked_count(count), options.input, options.op
    };
    const plan::format_traits& input = plan::traits(options.input);
    if (input.is_complex &&
        (options.op == integrate_op::max || options.op == integrate_op::min)) {
        arguments::refuse(
            "input", input.name, "a real format for the ops 'max' and 'min'");
    }
    stream::rules fixed{ options.ports };
    fixed.tags.is_bounded = true;
    return make_block<integrate_impl>("integrate", options, request, fixed);
}

identity::sptr identity::make(std::size_t size, const identity_options& options)
{
    arguments::points(size);
    return make_block<request_block<identity, plan::identity_request>>(
        "identity",
        options,
        plan::identity_request{ size, options.format },
        { options.ports });
}

} // namespace gr::gpufft
