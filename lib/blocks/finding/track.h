// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

#include <cstdint>

namespace gr::gpufft {

/// Within one burst.
constexpr int most_empty_bins = 1;
constexpr int most_faded_rows = 24;
/// Between two edges that are the same.
constexpr int edge_rows = 2;

struct bin_span {
    int first;
    int last;

    int width() const { return last - first + 1; }
};

/// A burst, or a part of one, as far as it has been seen. Rows count from the start.
struct track {
    std::int64_t first_row;
    std::int64_t last_row;
    bin_span bins;
    bin_span newest; ///< In the last strip that had it.
    bin_span reach;  ///< In the last two.
    double excess;
    bool is_lasting;
    bool is_from_start;
    bool is_click; ///< Of a carrier, where the gain steps a little or samples were lost.
    bool is_fresh = true; ///< The strip at hand has it.
    bool is_gone = false;

    double excess_a_row() const
    {
        return excess / static_cast<double>(last_row - first_row + 1);
    }
    double snr() const { return excess_a_row() / bins.width(); }
};

/// The empty rows that do not end a burst. A narrow one fades in all its bins at once.
int faded_rows(int width);

// For two that are side by side in frequency.
bool are_one(const track& a, const track& b);
/// Its own fades and ends, and what is too small to be more than their clicks.
bool owns(const track& lasting, const track& brief);

/// A wide burst's end can pass for a step of the gain, whose rows are left out of brief
/// sightings. That cuts off its outermost row, in pieces.
bool is_cut_off(const track& brief, const track& lasting);
/// Where a strong burst's skirts only just pass the threshold, they come and go.
bool is_skirt(const track& weak, const track& strong, double threshold);
/// For two that have ended together.
bool is_part_of(const track& weak, const track& strong);

void extend_in_time(track& whole, const track& part);
/// The part is then gone.
void absorb(track& whole, track& part);
/// The same for two of which the strip at hand has at least one.
void go_on_with(track& whole, track& part);

} // namespace gr::gpufft
