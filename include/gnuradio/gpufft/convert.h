// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct convert_options : block_options {
    gpufft::ports ports = gpufft::ports::vector;
    /// From a complex format to a real one.
    gpufft::part part = gpufft::part::real;
};

/// Converts vectors between sample formats.
///
/// Real to complex adds a zero, and complex to real keeps one part. Integers round
/// half to even and saturate, and NaN gives 0.
class GPUFFT_API convert : public block
{
public:
    using sptr = std::shared_ptr<convert>;

    static sptr make(std::size_t size,
                     sample_format source,
                     sample_format target,
                     const convert_options& options = {});

protected:
    using block::block;
};

} // namespace gr::gpufft
