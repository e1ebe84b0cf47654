// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "engine/cpu/buffer.h"
#include "engine/cpu/line_transform.h"
#include "engine/cpu/loops.h"
#include "engine/engine.h"
#include "maths/host_dft.h"

#include <vector>

namespace gr::gpufft::engine::cpu {

/// Circular convolution, or correlation, of real or complex lines with a filter.
template <typename Sample>
class convolver
{
public:
    explicit convolver(std::size_t length, bool correlate = false)
        : d_length(length),
          d_bins(is_complex<Sample> ? length : length / 2 + 1),
          d_correlate(correlate),
          d_forward(make_dft<Sample, complex>(length, false)),
          d_inverse(make_dft<complex, Sample>(length, true)),
          d_response(d_bins),
          d_spectrum(d_bins)
    {}

    /// For a filter that stays: it is padded with zeros, and transformed in double. Any
    /// thread may ask for the update.
    update with_filter(plan::complex_vector filter)
    {
        filter.resize(d_length);
        maths::host_dft(filter, false);
        buffer<complex> response(d_bins);
        for (std::size_t bin = 0; bin < d_bins; ++bin) {
            response.data()[bin] = complex(filter[bin] / static_cast<double>(d_length));
        }
        return swapping(d_response, std::move(response));
    }

    /// For a filter that changes with each line.
    void set_filter(const Sample* filter)
    {
        complex* response = d_response.data();
        d_forward->run(filter, response);
        scale_by(1 / static_cast<real_of<Sample>>(d_length), response, d_bins, response);
    }

    /// May work in place.
    void run(const Sample* in, Sample* out)
    {
        complex* spectrum = d_spectrum.data();
        d_forward->run(in, spectrum);
        if (d_correlate) {
            multiply<true>(spectrum, d_response.data(), d_bins, spectrum);
        } else {
            multiply(spectrum, d_response.data(), d_bins, spectrum);
        }
        d_inverse->run(spectrum, out);
    }

    std::size_t length() const { return d_length; }
    std::string plan() const { return d_forward->plan(); }

private:
    using complex = std::complex<real_of<Sample>>;

    std::size_t d_length;
    std::size_t d_bins;
    bool d_correlate;
    line_ptr<Sample, complex> d_forward;
    line_ptr<complex, Sample> d_inverse;
    buffer<complex> d_response;
    buffer<complex> d_spectrum;
};

} // namespace gr::gpufft::engine::cpu
