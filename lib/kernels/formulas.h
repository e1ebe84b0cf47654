// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include "detect.h"
#include "elementwise.h"
#include "formats.h"
#include "reverse_bits.h"

/// What the elementwise kernel can compute.
namespace gr::gpufft::kernels::formulas {

template <int Inputs, class Input, class Output = Input>
struct signature {
    static constexpr int inputs = Inputs;
    using input = Input;
    using output = Output;
    using parameters = no_parameters;
};

template <class Sample>
struct copy : signature<1, Sample> {
    static GPUFFT_INLINE Sample apply(no_parameters, Sample a, Sample, coordinates)
    {
        return a;
    }
};

template <class Source, class Target, class Real>
struct convert : signature<1, Source, Target> {
    static GPUFFT_INLINE Target apply(no_parameters, Source a, Source, coordinates)
    {
        return encode<Target>(decode<Real>(a));
    }
};

/// Detector is one of detect.h.
template <class Source, class Target, class Real, class Detector>
struct detect : signature<1, Source, Target> {
    static GPUFFT_INLINE Target apply(no_parameters, Source a, Source, coordinates)
    {
        return encode<Target>(complex<Real>{ Detector::of(decode<Real>(a)), 0 });
    }
};

template <class Sample, class Real>
struct scale : signature<1, Sample> {
    struct parameters {
        double gain, offset;
    };

    static GPUFFT_INLINE Sample apply(parameters by, Sample a, Sample, coordinates)
    {
        const Real result = fused(
            static_cast<Real>(by.gain), decode<Real>(a).re, static_cast<Real>(by.offset));
        return encode<Sample>(complex<Real>{ result, 0 });
    }
};

template <class Sample, class Real, bool Conjugate>
struct product : signature<2, Sample> {
    static GPUFFT_INLINE Sample apply(no_parameters, Sample a, Sample b, coordinates)
    {
        const complex<Real> by = decode<Real>(b);
        return encode<Sample>(decode<Real>(a) * (Conjugate ? conjugate(by) : by));
    }
};

template <class Sample, class Real>
struct product_with_row : signature<1, Sample> {
    using parameters = const complex<Real>*;

    static GPUFFT_INLINE Sample apply(parameters row, Sample a, Sample, coordinates where)
    {
        const complex<Real> by = row[where.column];
        return encode<Sample>(decode<Real>(a) * by);
    }
};

template <class Sample, class Real>
struct product_with_scalar : signature<1, Sample> {
    struct parameters {
        double re, im;
    };

    static GPUFFT_INLINE Sample apply(parameters by, Sample a, Sample, coordinates)
    {
        return encode<Sample>(
            decode<Real>(a) *
            complex<Real>{ static_cast<Real>(by.re), static_cast<Real>(by.im) });
    }
};

template <class Sample>
struct identity : signature<0, Sample> {
    struct parameters {
        alignas(8) unsigned first_row;
    };

    static GPUFFT_INLINE Sample apply(parameters given, Sample, Sample, coordinates where)
    {
        const unsigned row =
            (given.first_row + static_cast<unsigned>(where.frame)) % where.size;
        return where.column == row ? encode<Sample>(complex<float>{ 1, 0 })
                                   : encode<Sample>(complex<float>{ 0, 0 });
    }
};

/// Reverses a frame's order, or with Bitwise the bits of each index.
template <class Sample, bool Bitwise>
struct reverse : signature<0, Sample> {
    struct parameters {
        const Sample* frames;
        alignas(8) unsigned size_bits;
    };

    static GPUFFT_INLINE Sample apply(parameters given, Sample, Sample, coordinates where)
    {
        const unsigned column = Bitwise ? reverse_bits(where.column, given.size_bits)
                                        : where.size - 1 - where.column;
        return given.frames[where.frame * where.size + column];
    }
};

enum class function {
    exp,
    log,
    log1p,
    cos,
    sin,
    tanh,
    pow,
    square,
    sqrt,
    round,
    floor,
    ceil,
    erf,
    recip,
    abs,
    log10,
    add, ///< From here on they take two inputs.
    subtract,
    multiply,
    divide
};

template <class Sample, class Real, function Function>
struct math : signature<Function >= function::add ? 2 : 1, Sample> {
    using parameters = double; ///< The exponent of pow.

    static GPUFFT_INLINE Sample apply(double exponent, Sample a, Sample b, coordinates)
    {
        const Real result =
            evaluate(decode<Real>(a).re, decode<Real>(b).re, static_cast<Real>(exponent));
        return encode<Sample>(complex<Real>{ result, 0 });
    }

    static GPUFFT_INLINE Real evaluate(Real x, Real y, Real exponent)
    {
        // clang-format off
        switch (Function) {
        case function::exp: return exp(x);
        case function::log: return log(x);
        case function::log1p: return log1p(x);
        case function::cos: return cos(x);
        case function::sin: return sin(x);
        case function::tanh: return tanh(x);
        case function::pow: return pow(x, exponent);
        case function::square: return x * x;
        case function::sqrt: return sqrt(x);
        case function::round: return rint(x);
        case function::floor: return floor(x);
        case function::ceil: return ceil(x);
        case function::erf: return erf(x);
        case function::recip: return 1 / x;
        case function::abs: return fabs(x);
        case function::log10: return log10(x);
        case function::add: return x + y;
        case function::subtract: return x - y;
        case function::multiply: return x * y;
        default: return x / y;
        }
        // clang-format on
    }
};

} // namespace gr::gpufft::kernels::formulas
