// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct convolve_options : frame_options {
    /// As long as the size. Empty takes a second input instead.
    complex_values reference;
    /// Conjugates the second spectrum.
    bool correlate = false;
    gpufft::output output = gpufft::output::complex;
};

/// The circular convolution of complex vectors: ifft(fft(a) * fft(b)).
class GPUFFT_API convolve : public block
{
public:
    using sptr = std::shared_ptr<convolve>;

    static sptr make(std::size_t size, const convolve_options& options = {});

    /// Only for a block that was made with a reference.
    virtual void set_reference(const complex_values& reference) = 0;

protected:
    using block::block;
};

} // namespace gr::gpufft
