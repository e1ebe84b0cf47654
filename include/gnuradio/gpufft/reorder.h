// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct reorder_options : frame_options {
};

/// Transposes, reverses or bit-reverses each complex vector.
class GPUFFT_API reorder : public block
{
public:
    using sptr = std::shared_ptr<reorder>;

    /// A transpose takes the size { rows, columns }; bit reversal, a power of two.
    static sptr
    make(const shape& size, reorder_op op, const reorder_options& options = {});

protected:
    using block::block;
};

} // namespace gr::gpufft
