// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "platform.h"

namespace gr::gpufft::kernels {

template <class Real>
struct alignas(2 * sizeof(Real)) complex {
    Real re, im;
};

template <class Real>
GPUFFT_INLINE complex<Real> operator+(complex<Real> a, complex<Real> b)
{
    return { a.re + b.re, a.im + b.im };
}

template <class Real>
GPUFFT_INLINE complex<Real> operator-(complex<Real> a, complex<Real> b)
{
    return { a.re - b.re, a.im - b.im };
}

template <class Real>
GPUFFT_INLINE complex<Real> operator*(complex<Real> a, complex<Real> b)
{
    return { fused(a.re, b.re, -(a.im * b.im)), fused(a.re, b.im, a.im * b.re) };
}

template <class Real>
GPUFFT_INLINE complex<Real> operator*(complex<Real> a, Real factor)
{
    return { a.re * factor, a.im * factor };
}

/// a * factor + c.
template <class Real>
GPUFFT_INLINE complex<Real> fused(complex<Real> a, Real factor, complex<Real> c)
{
    return { fused(a.re, factor, c.re), fused(a.im, factor, c.im) };
}

template <class Real>
GPUFFT_INLINE complex<Real> conjugate(complex<Real> a)
{
    return { a.re, -a.im };
}

template <class Real>
GPUFFT_INLINE complex<Real> times_minus_i(complex<Real> a)
{
    return { a.im, -a.re };
}

template <class Real>
GPUFFT_INLINE Real power(complex<Real> a)
{
    return fused(a.re, a.re, a.im * a.im);
}

} // namespace gr::gpufft::kernels
