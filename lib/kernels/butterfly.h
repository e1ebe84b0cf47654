// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The forward DFT of a few values in registers, in natural order. Every index and every
// twiddle is a constant, so each radix compiles to straight-line arithmetic.

#include "complex.h"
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

constexpr int smallest_prime_factor(int n)
{
    int prime = 2;
    while (n % prime != 0) {
        ++prime;
    }
    return prime;
}

/// The largest power of the prime that divides n.
constexpr int prime_power_in(int n, int prime)
{
    return n % prime == 0 ? prime * prime_power_in(n / prime, prime) : 1;
}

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
    const complex<Real> first = values[0];
    complex<Real> sums[half + 1];
    complex<Real> differences[half + 1];
    unrolled<half, 1>([&](auto n) {
        sums[n.value] = values[n.value] + values[Radix - n.value];
        differences[n.value] = values[n.value] - values[Radix - n.value];
        values[0] = values[0] + sums[n.value];
    });
    unrolled<half, 1>([&](auto bin) {
        constexpr int k = decltype(bin)::value;
        complex<Real> even = first;
        complex<Real> odd{};
        unrolled<half, 1>([&](auto sample) {
            constexpr int n = decltype(sample)::value;
            constexpr auto cosine = static_cast<Real>(turn(n * k, Radix, false));
            constexpr auto sine = static_cast<Real>(turn(n * k, Radix, true));
            even = fused(sums[n], cosine, even);
            odd = n == 1 ? differences[n] * sine : fused(differences[n], sine, odd);
        });
        values[k] = even + times_minus_i(odd);
        values[Radix - k] = even - times_minus_i(odd);
    });
}

/// Good and Thomas: coprime factors need no twiddles, only a renumbering.
template <int Rows, int Columns, class Real>
GPUFFT_INLINE void coprime_butterfly(complex<Real>* values)
{
    constexpr int radix = Rows * Columns;
    complex<Real> rows[Rows][Columns];
    complex<Real> columns[Columns][Rows];
    unrolled<radix>([&](auto i) {
        constexpr int row = decltype(i)::value / Columns;
        constexpr int column = decltype(i)::value % Columns;
        rows[row][column] = values[(row * Columns + column * Rows) % radix];
    });
    unrolled<Rows>([&](auto row) { butterfly<Columns>(rows[row.value]); });
    unrolled<radix>([&](auto i) {
        columns[i.value / Rows][i.value % Rows] = rows[i.value % Rows][i.value / Rows];
    });
    unrolled<Columns>([&](auto column) { butterfly<Rows>(columns[column.value]); });
    unrolled<radix>(
        [&](auto k) { values[k.value] = columns[k.value % Columns][k.value % Rows]; });
}

/// Cooley and Tukey: decimation in time by the prime.
template <int Radix, int Prime, class Real>
GPUFFT_INLINE void prime_power_butterfly(complex<Real>* values)
{
    constexpr int part = Radix / Prime;
    complex<Real> parts[Prime][part];
    unrolled<Radix>(
        [&](auto n) { parts[n.value % Prime][n.value / Prime] = values[n.value]; });
    unrolled<Prime>([&](auto p) { butterfly<part>(parts[p.value]); });
    unrolled<part>([&](auto bin) {
        constexpr int k = decltype(bin)::value;
        if constexpr (Prime == 2) {
            twiddled_pair<k, Radix>(
                parts[0][k], parts[1][k], values[k], values[k + part]);
        } else {
            complex<Real> across[Prime];
            unrolled<Prime>([&](auto index) {
                constexpr int p = decltype(index)::value;
                constexpr auto re = static_cast<Real>(turn(p * k, Radix, false));
                constexpr auto im = static_cast<Real>(-turn(p * k, Radix, true));
                across[p] =
                    p * k == 0 ? parts[p][k] : parts[p][k] * complex<Real>{ re, im };
            });
            butterfly<Prime>(across);
            unrolled<Prime>(
                [&](auto p) { values[k + p.value * part] = across[p.value]; });
        }
    });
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
