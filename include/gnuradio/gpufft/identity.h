// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct identity_options : block_options {
    sample_format format = sample_format::cf32;
    gpufft::ports ports = gpufft::ports::vector;
};

/// A source of the rows of the identity matrix, over and over.
class GPUFFT_API identity : public block
{
public:
    using sptr = std::shared_ptr<identity>;

    static sptr make(std::size_t size, const identity_options& options = {});

protected:
    using block::block;
};

} // namespace gr::gpufft
