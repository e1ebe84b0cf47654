// SPDX-License-Identifier: GPL-3.0-or-later
#include "maths/roots.h"

#include <cmath>
#include <utility>

namespace gr::gpufft::maths {

namespace {

/// Folds the fraction part / whole into [0, 1/2] and doubles it. True if it was mirrored.
bool fold(std::uint64_t& part, std::uint64_t whole)
{
    const bool mirrored = part > whole - part;
    part = 2 * (mirrored ? whole - part : part);
    return mirrored;
}

} // namespace

std::complex<double> root_of_unity(std::uint64_t k, std::uint64_t n)
{
    // Integers bring the angle into the first octant, so that no bit of it is lost.
    std::uint64_t part = k < n ? k : k % n;
    const bool past_half_turn = fold(part, n);
    const bool past_quarter_turn = fold(part, n);
    const bool past_eighth_turn = fold(part, n);

    // One term of the Taylor series takes in what double cannot hold of the angle, at a
    // fraction of the cost of long double's own sine.
    constexpr long double eighth_turn = 0.785398163397448309615660845819875721L;
    const long double angle = eighth_turn * part / n;
    const auto head = static_cast<double>(angle);
    const auto tail = static_cast<double>(angle - head);
    double cosine = std::cos(head) - tail * std::sin(head);
    double sine = std::sin(head) + tail * std::cos(head);

    if (past_eighth_turn) {
        std::swap(cosine, sine);
    }
    return { past_quarter_turn ? -cosine : cosine, past_half_turn ? sine : -sine };
}

} // namespace gr::gpufft::maths
