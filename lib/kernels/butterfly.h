// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The forward DFT of a few values in registers, in natural order. Every index and every
// twiddle is a constant, so each radix compiles to straight-line arithmetic.

#include "complex.h"
#include "primes.h"
#include "unroll.h"

namespace gr::gpufft::kernels {

/// cos(2 pi k / n), or its sine, for any k >= 0.
constexpr double turn(int k, int n, bool sine)
{
    k %= n;
    if (2 * k > n) {
        return sine ? -turn(n - k, n, true) : turn(n - k, n, false);
    }
    if (4 * k > n) {
        return (sine ? 1 : -1) * turn(n - 2 * k, 2 * n, sine);
    }
    if (8 * k > n) {
        return turn(n - 4 * k, 4 * n, !sine);
    }
    const double angle = 6.283185307179586476925 * k / n;
    double series = 1;
    for (int order = sine ? 21 : 20; order > 1; order -= 2) {
        series = 1 - series * angle * angle / (order * (order - 1));
    }
    return sine ? series * angle : series;
}

/// The largest power of the prime that divides n.
constexpr int prime_power_in(int n, int prime)
{
    return n % prime == 0 ? prime * prime_power_in(n / prime, prime) : 1;
}

/// Cosines and sines of 2 pi k / N. Unrolled loops turn each use into a literal.
template <int N, class Real>
struct circle {
    constexpr circle()
    {
        for (int k = 0; k < N; ++k) {
            cosine[k] = static_cast<Real>(turn(k, N, false));
            sine[k] = static_cast<Real>(turn(k, N, true));
        }
    }

    Real cosine[N]{};
    Real sine[N]{};
};

template <int Radix, class Real>
GPUFFT_INLINE void butterfly(complex<Real>* values);

/// a + w b and a - w b for w = exp(-2 pi i K / N), in six fused operations: the larger
/// part of w is factored out, and joins the final sums.
template <int K, int N, class Real>
GPUFFT_INLINE void twiddled_pair(complex<Real> a,
                                 complex<Real> b,
                                 complex<Real>& sum,
                                 complex<Real>& difference)
{
    if constexpr (K == 0) {
        sum = a + b;
        difference = a - b;
    } else if constexpr (4 * K == N) {
        sum = a + times_minus_i(b);
        difference = a - times_minus_i(b);
    } else {
        constexpr double cosine = turn(K, N, false);
        constexpr double sine = turn(K, N, true);
        constexpr bool by_cosine = cosine * cosine >= sine * sine;
        constexpr auto factor = static_cast<Real>(by_cosine ? cosine : sine);
        constexpr auto ratio =
            static_cast<Real>(by_cosine ? sine / cosine : cosine / sine);
        const auto turned = by_cosine ? fused(times_minus_i(b), ratio, b)
                                      : fused(b, ratio, times_minus_i(b));
        sum = fused(turned, factor, a);
        difference = fused(turned, -factor, a);
    }
}

/// Inputs n and Radix - n share a cosine and a sine, which quarters the products.
template <int Radix, class Real>
GPUFFT_INLINE void odd_prime_butterfly(complex<Real>* values)
{
    constexpr int half = Radix / 2;
    constexpr circle<Radix, Real> roots;
    const auto add = [](complex<Real> term, Real factor, complex<Real> total) {
        return complex<Real>{ fused_or_dropped(term.re, factor, total.re),
                              fused_or_dropped(term.im, factor, total.im) };
    };
    const complex<Real> first = values[0];
    complex<Real> sums[half + 1];
    complex<Real> differences[half + 1];
    GPUFFT_UNROLL
    for (int n = 1; n <= half; ++n) {
        sums[n] = values[n] + values[Radix - n];
        differences[n] = values[n] - values[Radix - n];
        values[0] = values[0] + sums[n];
    }
    GPUFFT_UNROLL
    for (int k = 1; k <= half; ++k) {
        complex<Real> even = add(sums[1], roots.cosine[k], first);
        complex<Real> odd = differences[1] * roots.sine[k];
        GPUFFT_UNROLL
        for (int n = 2; n <= half; ++n) {
            even = add(sums[n], roots.cosine[n * k % Radix], even);
            odd = add(differences[n], roots.sine[n * k % Radix], odd);
        }
        values[k] = even + times_minus_i(odd);
        values[Radix - k] = even - times_minus_i(odd);
    }
}

/// Good and Thomas: coprime factors need no twiddles, only a renumbering.
template <int Rows, int Columns, class Real>
GPUFFT_INLINE void coprime_butterfly(complex<Real>* values)
{
    constexpr int radix = Rows * Columns;
    complex<Real> columns[Columns][Rows];
    GPUFFT_UNROLL
    for (int row = 0; row < Rows; ++row) {
        complex<Real> across[Columns];
        GPUFFT_UNROLL
        for (int column = 0; column < Columns; ++column) {
            across[column] = values[(row * Columns + column * Rows) % radix];
        }
        butterfly<Columns>(across);
        GPUFFT_UNROLL
        for (int column = 0; column < Columns; ++column) {
            columns[column][row] = across[column];
        }
    }
    GPUFFT_UNROLL
    for (int column = 0; column < Columns; ++column) {
        butterfly<Rows>(columns[column]);
    }
    GPUFFT_UNROLL
    for (int k = 0; k < radix; ++k) {
        values[k] = columns[k % Columns][k % Rows];
    }
}

/// Cooley and Tukey: decimation in time by the prime.
template <int Radix, int Prime, class Real>
GPUFFT_INLINE void prime_power_butterfly(complex<Real>* values)
{
    constexpr int part = Radix / Prime;
    complex<Real> parts[Prime][part];
    GPUFFT_UNROLL
    for (int n = 0; n < Radix; ++n) {
        parts[n % Prime][n / Prime] = values[n];
    }
    GPUFFT_UNROLL
    for (int p = 0; p < Prime; ++p) {
        butterfly<part>(parts[p]);
    }
    if constexpr (Prime == 2) {
        unrolled<part>([&](auto bin) {
            constexpr int k = decltype(bin)::value;
            twiddled_pair<k, Radix>(
                parts[0][k], parts[1][k], values[k], values[k + part]);
        });
    } else {
        constexpr circle<Radix, Real> roots;
        GPUFFT_UNROLL
        for (int k = 0; k < part; ++k) {
            complex<Real> across[Prime];
            GPUFFT_UNROLL
            for (int p = 0; p < Prime; ++p) {
                const complex<Real> twiddle{ roots.cosine[p * k], -roots.sine[p * k] };
                across[p] = p * k == 0 ? parts[p][k] : parts[p][k] * twiddle;
            }
            butterfly<Prime>(across);
            GPUFFT_UNROLL
            for (int p = 0; p < Prime; ++p) {
                values[k + p * part] = across[p];
            }
        }
    }
}

template <int Radix, class Real>
GPUFFT_INLINE void butterfly([[maybe_unused]] complex<Real>* values)
{
    if constexpr (Radix > 1) {
        constexpr int prime = smallest_prime_factor(Radix);
        constexpr int prime_power = prime_power_in(Radix, prime);
        if constexpr (prime_power != Radix) {
            coprime_butterfly<prime_power, Radix / prime_power>(values);
        } else if constexpr (prime == Radix && prime != 2) {
            odd_prime_butterfly<Radix>(values);
        } else {
            prime_power_butterfly<Radix, prime>(values);
        }
    }
}

} // namespace gr::gpufft::kernels
