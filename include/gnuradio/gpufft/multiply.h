// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct multiply_options : frame_options {
    /// One value, or one for each element. Empty takes a second input instead.
    complex_values by;
    /// Conjugates the second factor.
    bool conjugate = false;
};

/// The product of complex vectors, element by element.
class GPUFFT_API multiply : public block
{
public:
    using sptr = std::shared_ptr<multiply>;

    static sptr make(std::size_t size, const multiply_options& options = {});

    /// Only for a block that was made with 'by'.
    virtual void set_by(const complex_values& by) = 0;

protected:
    using block::block;
};

} // namespace gr::gpufft
