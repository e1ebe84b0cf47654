// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct integrate_options : block_options {
    sample_format input = sample_format::rf32;
    integrate_op op = integrate_op::sum; ///< max and min are for real input.
    gpufft::ports ports = gpufft::ports::vector;
};

/// One vector for every 'count', element by element. It is summed in f64, and comes out
/// in f64 if the input is, and else in f32.
class GPUFFT_API integrate : public block
{
public:
    using sptr = std::shared_ptr<integrate>;

    static sptr
    make(std::size_t size, std::size_t count, const integrate_options& options = {});

    /// A change drops the unfinished result.
    virtual void set_count(std::size_t count) = 0;

protected:
    using block::block;
};

} // namespace gr::gpufft
