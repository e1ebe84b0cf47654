// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

namespace gr::gpufft {

struct convolve_options : frame_options {
    /// One row of the size for each of 'references'. Empty takes a second input instead.
    complex_values reference;
    /// Conjugates the second spectrum.
    bool correlate = false;
    gpufft::output output = gpufft::output::complex;
    /// Each output frame has so many results, one after the other.
    std::size_t references = 1;
};

/// The circular convolution of complex vectors: ifft(fft(a) * fft(b)).
class GPUFFT_API convolve : public block
{
public:
    using sptr = std::shared_ptr<convolve>;

    static sptr make(std::size_t size, const convolve_options& options = {});

    /// Only for a block that was made with a reference, of as many rows.
    virtual void set_reference(const complex_values& reference) = 0;
    /// The same, which also checks how the values are cut into rows.
    virtual void set_references(const complex_values& reference, std::size_t rows) = 0;

protected:
    using block::block;
};

} // namespace gr::gpufft
