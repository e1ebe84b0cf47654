// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// Store stages: each takes element k of its place's sequence. They nest as loads do.

#include "detect.h"
#include "loads.h"

namespace gr::gpufft::kernels {

/// A real Sample takes the real part.
template <class Real, class Sample, int64 Stride, int Inner>
struct to_output {
    using real = Real;
    using parameters = Sample*;

    GPUFFT_INLINE to_output(parameters first, const place& at)
        : samples(first, at, Stride)
    {}

    GPUFFT_INLINE void operator()(position k, complex<Real> bin) const
    {
        samples[k] = encode<Sample>(bin);
    }

    strided<Sample, Inner> samples;
};

/// For a later pass.
template <class Real, int64 Stride, int Inner>
struct to_work {
    using real = Real;
    using parameters = complex<Real>*;

    GPUFFT_INLINE to_work(parameters work, const place& at) : values(work, at, Stride) {}

    GPUFFT_INLINE void operator()(position k, complex<Real> bin) const
    {
        values[k] = bin;
    }

    strided<complex<Real>, Inner> values;
};

/// For an epilogue to pick up.
template <class Tile>
struct to_shared {
    using real = typename Tile::real;
    using parameters = no_parameters;

    GPUFFT_INLINE to_shared(const parameters& /*unused*/, const place& at)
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
struct parted : two_ports<RealPart, ImaginaryPart> {
    using two_ports<RealPart, ImaginaryPart>::two_ports;

    GPUFFT_INLINE void operator()(position k, complex<typename RealPart::real> bin) const
    {
        this->re(k, bin);
        this->im(k, times_minus_i(bin));
    }
};

template <class Sink>
struct scaled : wrapper<Sink, double> {
    using wrapper<Sink, double>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename scaled::value bin) const
    {
        this->next(k, bin * static_cast<typename Sink::real>(this->own));
    }
};

/// A one-sided spectrum: bins from 1 up to Below count twice.
template <class Sink, int Below>
struct doubled : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename doubled::value bin) const
    {
        this->next(k, k.is(0) || !k.below(Below) ? bin : bin + bin);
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

/// Count bins from Start on, which Sink numbers from 0.
template <class Sink, int Start, int Count>
struct cropped : wrapper<Sink> {
    using wrapper<Sink>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename cropped::value bin) const
    {
        if (!k.below(Start) && k.below(Start + Count)) {
            this->next(k + -Start, bin);
        }
    }
};

template <class Sink>
struct dechirped : wrapper<Sink, complex_table<Sink>> {
    using wrapper<Sink, complex_table<Sink>>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename dechirped::value bin) const
    {
        this->next(k, bin * this->own(k));
    }
};

/// Rader's order of the bins.
template <class Sink>
struct scattered : wrapper<Sink, table<int>> {
    using wrapper<Sink, table<int>>::wrapper;

    GPUFFT_INLINE void operator()(position k, typename scattered::value bin) const
    {
        this->next(position::anywhere(this->own(k)), bin);
    }
};

/// Overlap-save: the part of a filter's block that did not wrap round, decimated.
template <class Real, class Sample, int Decimation>
struct to_filter_output {
    using real = Real;

    struct parameters {
        Sample* samples;
        blocked_stream outputs;
        alignas(8) int history; ///< The taps, less one.
    };

    GPUFFT_INLINE to_filter_output(const parameters& given, const place& at)
        : history(given.history)
    {
        const int64 each = given.outputs.per_block;
        const int64 left = given.outputs.left(at);
        first = given.samples + (at.outer + at.later) * each;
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
