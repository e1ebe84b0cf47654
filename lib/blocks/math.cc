// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/request_block.h"

#include <gnuradio/gpufft/math.h>

#include <array>

namespace gr::gpufft {

namespace {

using arguments::text;
using plan::math_request;

/// A number that only one op has a use for.
struct operand {
    const char* name;
    double math_request::*value;
    math_op op;
    const char* op_name;

    void set(math_request& request, double given) const
    {
        request.*value = arguments::finite(name, given);
        if (request.op != op && given != math_request{}.*value) {
            arguments::warn("math",
                            name + ("=" + text(given)) +
                                " has no effect: it is only for the op '" + op_name +
                                "'");
        }
    }
};

constexpr operand exponent{ "exponent", &math_request::exponent, math_op::pow, "pow" };
constexpr operand gain{ "gain", &math_request::gain, math_op::scale, "scale" };
constexpr operand offset{ "offset", &math_request::offset, math_op::scale, "scale" };

/// An index comes out in the same format as the values, and must be exact there.
void check_peak_size(std::size_t size, precision numbers)
{
    const int digits = std::array{ 24, 53, 11, 8 }.at(static_cast<std::size_t>(numbers));
    const std::size_t most = (std::size_t{ 1 } << digits) + 1;
    if (size > most) {
        arguments::refuse(
            "size",
            text(size),
            "at most " + text(most) +
                " for the op 'peak', so that this precision holds every index");
    }
}

class math_impl final : public request_block<math, math_request>
{
public:
    using request_block::request_block;

    void set_exponent(double given) override { set(exponent, given); }
    void set_gain(double given) override { set(gain, given); }
    void set_offset(double given) override { set(offset, given); }

private:
    void set(const operand& which, double given)
    {
        revise([&](math_request& next) { which.set(next, given); });
    }
};

} // namespace

math::sptr math::make(std::size_t size, math_op op, const math_options& options)
{
    math_request request{ arguments::points(size), op };
    request.precision = options.precision;
    exponent.set(request, options.exponent);
    gain.set(request, options.gain);
    offset.set(request, options.offset);
    if (op == math_op::peak) {
        check_peak_size(size, options.precision);
    }
    return make_block<math_impl>("math", options, request, { options.ports });
}

} // namespace gr::gpufft
