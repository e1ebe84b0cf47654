// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "plan/request/requests.h"

#include <cstddef>

/// What the kernels should give, by FFTW in higher precision. All are thread-safe.
namespace gr::gpufft::bench {

using plan::complex_vector;

/// Over all axes. A window or a shift is for one axis, and a zoom for the band (0, 0.5).
complex_vector reference_transform(const plan::transform_request& request,
                                   complex_vector frame);

/// Circular.
complex_vector reference_convolution(complex_vector a, complex_vector b);

/// One average of the first detector, the mean or the max, as unshifted power.
complex_vector reference_spectrum(const plan::spectrum_request& request,
                                  const complex_vector& samples);

} // namespace gr::gpufft::bench
