// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Store stages: each takes element k of its place's sequence. They nest as loads do.

#include "detect.h"
#include "loads.h"

namespace gr::gpufft::kernels {

/// A real Sample takes the real part.
template <class Real, class Sample, int64 Stride, int Inner, int Port = 0>
struct to_output {
    using real = Real;

    GPUFFT_INLINE to_output(const transform_arguments& arguments, const place& at)
        : samples(static_cast<Sample*>(arguments.output[Port]), at)
    {}

    GPUFFT_INLINE void operator()(position k, complex<Real> bin) const
    {
        samples[k] = encode<Sample>(bin);
    }

    strided<Sample, Stride, Inner> samples;
};

template <class Real, int64 Stride, int Inner, int Operand = 0>
struct to_work {
    using real = Real;

    GPUFFT_INLINE to_work(const transform_arguments& arguments, const place& at)
        : values(static_cast<complex<Real>*>(arguments.work[Operand]), at)
    {}

    GPUFFT_INLINE void operator()(position k, complex<Real> bin) const
    {
        values[k] = bin;
    }

    strided<complex<Real>, Stride, Inner> values;
};

/// For an epilogue to pick up.
template <class Tile>
struct to_shared {
    using real = typename Tile::real;

    GPUFFT_INLINE to_shared(const transform_arguments& /*unused*/, const place& at)
        : first(Tile::shared(at.line))
    {}

    GPUFFT_INLINE void operator()(position k, complex<real> bin) const
    {
        *k.in(first) = bin;
    }

    complex<real>* first;
};

/// Real and imaginary parts to two real ports.
template <class RealPart, class ImaginaryPart>
struct parted : wrapper<RealPart> {
    GPUFFT_INLINE parted(const transform_arguments& given, const place& at)
        : wrapper<RealPart>(given, at), imaginary(given, at)
    {}

    GPUFFT_INLINE void operator()(position k, typename parted::value bin) const
    {
        this->next(k, bin);
        imaginary(k, times_minus_i(bin));
    }

    ImaginaryPart imaginary;
};

template <class Sink>
struct scaled : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename scaled::value bin) const
    {
        this->next(k, bin * static_cast<typename Sink::real>(this->arguments.scale));
    }
};

/// Detector is one of detect.h.
template <class Sink, class Detector>
struct detected : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename detected::value bin) const
    {
        this->next(k, { Detector::of(bin), 0 });
    }
};

/// fftshift.
template <class Sink, int Length>
struct shifted : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename shifted::value bin) const
    {
        this->next(k.rotated<Length / 2, Length>(), bin);
    }
};

template <class Sink>
struct store_conjugate : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename store_conjugate::value bin) const
    {
        this->next(k, conjugate(bin));
    }
};

template <class Sink, int Count>
struct truncated : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename truncated::value bin) const
    {
        if (k.below(Count)) {
            this->next(k, bin);
        }
    }
};

template <class Sink>
struct dechirped : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename dechirped::value bin) const
    {
        this->next(k, bin * this->table(chirp_after, k));
    }
};

/// Rader's order of the bins.
template <class Sink>
struct scattered : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename scattered::value bin) const
    {
        this->next(position::anywhere(this->template table<int>(scatter_order, k)), bin);
    }
};

/// Overlap-save: the part of a filter's block that did not wrap round, decimated.
template <class Real, class Sample, int Decimation>
struct to_filter_output {
    using real = Real;

    GPUFFT_INLINE to_filter_output(const transform_arguments& arguments, const place& at)
        : history(arguments.history)
    {
        const int64 each = arguments.hop / Decimation;
        const int64 left = arguments.output_count - at.outer * each;
        first = static_cast<Sample*>(arguments.output[0]) + at.outer * each;
        count = static_cast<int>(left < each ? left : each);
    }

    GPUFFT_INLINE void operator()(position k, complex<Real> sample) const
    {
        const int n = k.index() - history;
        if (n >= 0 && n % Decimation == 0 && n / Decimation < count) {
            first[n / Decimation] = encode<Sample>(sample);
        }
    }

    int history;
    int count = 0;
    Sample* first = nullptr;
};

} // namespace gr::gpufft::kernels
