// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct math_options : frame_options {
    double exponent = 2; ///< For pow.
    double gain = 1;     ///< For scale, which is gain * x + offset.
    double offset = 0;
};

/// A function of real vectors. add, subtract, multiply, divide and dot take two inputs;
/// length, dot, sum, mean, max and min give one number for each vector, and peak gives
/// two: the first largest value's index, and that value.
class GPUFFT_API math : public block
{
public:
    using sptr = std::shared_ptr<math>;

    static sptr make(std::size_t size, math_op op, const math_options& options = {});

    virtual void set_exponent(double exponent) = 0;
    virtual void set_gain(double gain) = 0;
    virtual void set_offset(double offset) = 0;

protected:
    using block::block;
};

} // namespace gr::gpufft
