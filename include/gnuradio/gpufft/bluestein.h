// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

#include <optional>
#include <utility>

namespace gr::gpufft {

struct bluestein_options : frame_options {
    bool inverse = false;
    gpufft::window window;
    bool shift = false; ///< Not with 'band'.
    gpufft::norm norm = gpufft::norm::backward;
    gpufft::output output = gpufft::output::complex;
    gpufft::layout layout = gpufft::layout::interleaved;
    /// Samples from one input frame to the next. 0 if they are packed.
    std::size_t stride = 0;
    /// Zooms in on the frequencies from the first up to the second.
    std::optional<std::pair<double, double>> band;
    /// The bins across 'band'; the size by default.
    std::optional<std::size_t> points;
    /// In hertz, for a band in hertz. Without it, the band is in cycles per sample.
    std::optional<double> sample_rate;
};

/// The transform of each frame by the chirp-z method, over all frequencies or a band.
///
/// Bin k of a band (f0, f1) is at f0 + k * (f1 - f0) / points. 'norm' uses the size.
class GPUFFT_API bluestein : public block
{
public:
    using sptr = std::shared_ptr<bluestein>;

    static sptr make(std::size_t size, const bluestein_options& options = {});

    virtual void set_window(const window& taper) = 0;
    /// Only for a block that was made with a band.
    virtual void set_band(double first, double last) = 0;
    /// The band stays as it was given.
    virtual void set_sample_rate(std::optional<double> sample_rate) = 0;

protected:
    using block::block;
};

} // namespace gr::gpufft
