// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

#include <optional>

namespace gr::gpufft {

struct stft_options : block_options {
    /// Shorter than the size, frames are padded with zeros. A multiple of it, their
    /// pieces are summed.
    gpufft::window window = "hann";
    sample_format input = sample_format::cf32;
    bool shift = false; ///< Not for real input.
    gpufft::norm norm = gpufft::norm::backward;
    gpufft::output output = gpufft::output::complex;
    /// The only bins that come out.
    std::optional<bin_range> bins;
    /// For the times in tags, where there is no rx_rate tag.
    std::optional<double> sample_rate;
    /// Of the output.
    gpufft::precision precision = gpufft::precision::f32;
};

/// The short-time Fourier transform: samples in, and one vector out for every 'hop'.
///
/// Frame j is the window times the samples from j * hop. Complex input gives 'size' bins,
/// and real input size / 2 + 1.
class GPUFFT_API stft : public block
{
public:
    using sptr = std::shared_ptr<stft>;

    static sptr make(std::size_t size, std::size_t hop, const stft_options& options = {});

    /// Another length starts a frame at the next sample.
    virtual void set_window(const window& taper) = 0;

protected:
    using block::block;
};

} // namespace gr::gpufft
