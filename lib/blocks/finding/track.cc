// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/finding/track.h"

#include "kernels/sighting.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace gr::gpufft {
namespace {

constexpr bin_span no_bins{ std::numeric_limits<int>::max(), -1 };

bin_span joined(bin_span a, bin_span b)
{
    return { std::min(a.first, b.first), std::max(a.last, b.last) };
}

int most_gap_in(const track& burst) { return faded_rows(burst.reach.width()); }

int bins_between(bin_span a, bin_span b)
{
    return std::max(a.first - b.last, b.first - a.last) - 1;
}

bool lies_within(bin_span part, bin_span whole)
{
    constexpr int main_lobe = 2;
    return part.first >= whole.first - main_lobe && part.last <= whole.last + main_lobe;
}

std::int64_t rows_between(const track& a, const track& b)
{
    return std::max(a.first_row - b.last_row, b.first_row - a.last_row) - 1;
}

} // namespace

int faded_rows(int width)
{
    constexpr int never_fading = 16;
    return width >= never_fading
               ? 0
               : std::min(static_cast<int>(96 / (width * std::sqrt(width))),
                          most_faded_rows);
}

bool are_one(const track& a, const track& b)
{
    const std::int64_t gap = rows_between(a, b);
    return a.is_lasting == b.is_lasting &&
           (gap <= 0 ||
            (a.is_lasting && gap <= std::min(most_gap_in(a), most_gap_in(b))));
}

bool owns(const track& lasting, const track& brief)
{
    const std::int64_t gap = rows_between(lasting, brief);
    if (lies_within(brief.bins, lasting.reach)) {
        return gap <= most_gap_in(lasting);
    }
    return gap <= edge_rows && (brief.excess < 8 * lasting.excess_a_row() ||
                                brief.bins.width() < lasting.bins.width());
}

bool is_cut_off(const track& brief, const track& lasting)
{
    return rows_between(brief, lasting) <= edge_rows &&
           lies_within(brief.bins, lasting.bins) &&
           brief.bins.width() < lasting.bins.width();
}

bool is_skirt(const track& weak, const track& strong, double threshold)
{
    const double weaker = strong.excess_a_row() / weak.excess_a_row();
    if (!strong.is_lasting || weaker < 4 ||
        weak.first_row < strong.first_row - edge_rows ||
        weak.last_row > strong.last_row + edge_rows) {
        return false;
    }
    const int width = strong.reach.width();
    // One that has drifted may have left room for others within its box.
    const bin_span& near = 2 * width > strong.bins.width() ? strong.bins : strong.reach;
    const int between = bins_between(weak.bins, near);
    const double strength = weak.snr() / threshold;
    return between <= 2 || (between <= 2 + width / 8 && strength < 2) ||
           (between <= width && weaker > 1000 && !weak.is_lasting) ||
           (between <= 4 * width && weaker > 100 && strength < 1.4);
}

bool is_part_of(const track& weak, const track& strong)
{
    if (std::abs(weak.first_row - strong.first_row) > edge_rows ||
        std::abs(weak.last_row - strong.last_row) > edge_rows) {
        return false;
    }
    const int between = bins_between(weak.bins, strong.bins);
    const bool is_sidelobe =
        4 * between < strong.bins.width() && 8 * weak.snr() < strong.snr();
    // In so few rows, some bins of one burst may by chance be brief.
    const bool is_short = strong.last_row - strong.first_row < 2 * kernels::strip_rows;
    return is_sidelobe || (is_short && between <= 4);
}

void extend_in_time(track& whole, const track& part)
{
    whole.first_row = std::min(whole.first_row, part.first_row);
    whole.last_row = std::max(whole.last_row, part.last_row);
    whole.is_from_start |= part.is_from_start;
    whole.excess += part.excess;
}

void absorb(track& whole, track& part)
{
    extend_in_time(whole, part);
    whole.bins = joined(whole.bins, part.bins);
    part.is_gone = true;
}

void go_on_with(track& whole, track& part)
{
    for (track* const each : { &whole, &part }) {
        if (!std::exchange(each->is_fresh, true)) {
            each->reach = std::exchange(each->newest, no_bins);
        }
    }
    whole.newest = joined(whole.newest, part.newest);
    whole.reach = joined(whole.reach, part.reach);
    absorb(whole, part);
}

} // namespace gr::gpufft
