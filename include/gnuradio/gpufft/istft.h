// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct istft_options : block_options {
    /// No longer than the size.
    gpufft::window window = "hann";
    /// Takes size / 2 + 1 bins, and gives real samples.
    bool real = false;
    bool shift = false; ///< Not with 'real'.
    gpufft::norm norm = gpufft::norm::backward;
    gpufft::precision precision = gpufft::precision::f32;
};

/// The inverse of stft: vectors in, and 'hop' samples out for each.
///
/// The frames window * ifft(X) are added at j * hop, and each sample is divided by the
/// sum of the squared weights that reach it. That undoes stft from sample size - hop on.
class GPUFFT_API istft : public block
{
public:
    using sptr = std::shared_ptr<istft>;

    static sptr
    make(std::size_t size, std::size_t hop, const istft_options& options = {});

    virtual void set_window(const window& taper) = 0;

protected:
    using block::block;
};

} // namespace gr::gpufft
