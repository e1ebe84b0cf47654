// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <gnuradio/gpufft/block.h>

#include <vector>

namespace gr::gpufft {

/// A drop-in for the stock logpwrfft_c and logpwrfft_f: the smoothed power in dB of the
/// last of every decimation() frames.
template <class Sample>
class GPUFFT_API logpwrfft : public block
{
public:
    using sptr = std::shared_ptr<logpwrfft>;

    /// An empty window is the stock default, gr::fft::window::blackmanharris.
    static sptr make(double sample_rate,
                     int fft_size,
                     double ref_scale,
                     double frame_rate,
                     double avg_alpha,
                     bool average,
                     const std::vector<float>& win = {},
                     bool shift = false,
                     const block_options& options = {});

    /// Rounded half to even, and at least 1.
    virtual void set_decimation(double decimation) = 0;
    virtual void set_vec_rate(double vec_rate) = 0;
    virtual void set_sample_rate(double sample_rate) = 0;
    virtual void set_average(bool average) = 0;
    virtual void set_avg_alpha(double avg_alpha) = 0;

    virtual std::size_t decimation() const = 0;
    virtual double frame_rate() const = 0;
    virtual double sample_rate() const = 0;
    virtual bool average() const = 0;
    virtual double avg_alpha() const = 0;

protected:
    using block::block;
};

using logpwrfft_c = logpwrfft<gr_complex>;
using logpwrfft_f = logpwrfft<float>;

} // namespace gr::gpufft
