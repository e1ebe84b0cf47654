// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The part of platform.h that knows of no threads, and so serves the CPU engine too.

#define GPUFFT_INLINE __device__ __forceinline__

namespace gr::gpufft::kernels {

using int64 = long long;
using uint64 = unsigned long long;

/// a * b + c, rounded once. Written out wherever the compiler's own choice of what to
/// fuse could make a frame's bits depend on its place in the slice.
GPUFFT_INLINE float fused(float a, float b, float c) { return fmaf(a, b, c); }
GPUFFT_INLINE double fused(double a, double b, double c) { return fma(a, b, c); }

/// The same where 'a' and 'c' may be known zeros, and the product has no other use. NVRTC
/// fuses this by itself, but would not drop a call of fma() on constants.
template <class Real>
GPUFFT_INLINE Real fused_or_dropped(Real a, Real b, Real c)
{
#ifdef __CUDACC_RTC__
    return a * b + c;
#else
    return fused(a, b, c);
#endif
}

GPUFFT_INLINE float quiet_nan()
{
#ifdef __CUDACC_RTC__
    return __int_as_float(0x7fc00000);
#else
    return __builtin_nanf("");
#endif
}

/// Reads a table that no kernel writes, so that the load may be issued ahead of stores.
template <class Entry>
GPUFFT_INLINE Entry look_up(const Entry* address)
{
#ifdef __CUDACC_RTC__
    Entry entry;
    if constexpr (sizeof(Entry) == sizeof(float)) {
        reinterpret_cast<float&>(entry) = __ldg(reinterpret_cast<const float*>(address));
    } else if constexpr (sizeof(Entry) == sizeof(float2)) {
        reinterpret_cast<float2&>(entry) =
            __ldg(reinterpret_cast<const float2*>(address));
    } else {
        reinterpret_cast<double2&>(entry) =
            __ldg(reinterpret_cast<const double2*>(address));
    }
    return entry;
#else
    return *address;
#endif
}

} // namespace gr::gpufft::kernels
