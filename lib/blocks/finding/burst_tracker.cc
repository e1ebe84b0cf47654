// SPDX-License-Identifier: GPL-3.0-or-later
#include "blocks/finding/burst_tracker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

namespace gr::gpufft {
namespace {

using kernels::sighting;
using kernels::strip_rows;

/// Noise passes the threshold now and then, but never sums to so many times it.
constexpr double least_evidence = 8;

/// Sightings of one kind that lie side by side.
struct adjoining {
    explicit adjoining(const sighting& first)
        : bins{ static_cast<int>(first.first_bin), static_cast<int>(first.first_bin) }
    {
        take(first);
    }

    bool reaches(const sighting& next) const
    {
        return goes_on_above ||
               static_cast<int>(next.first_bin) - bins.last - 1 <= most_empty_bins;
    }

    void take(const sighting& next)
    {
        bins.last = static_cast<int>(next.first_bin) + next.bins - 1;
        rows |= next.rows;
        excess += next.excess;
        carrier_octaves = std::max<int>(carrier_octaves, next.carrier_octaves);
        is_from_start |= next.is_from_start;
        goes_on_above = next.goes_on_above;
    }

    /// One for each run of its rows.
    void add_tracks(bool lasting, std::int64_t first_row, std::vector<track>& all) const
    {
        // A sweep passes each bin briefly, but is there all the time.
        constexpr int rows_of_a_sweep = 12;
        const int count = kernels::rows_among(rows);
        lasting = lasting || count >= rows_of_a_sweep;
        const bool is_click = !lasting && excess < std::ldexp(1.0, carrier_octaves);
        const std::size_t before = all.size();
        for (unsigned left = rows; left != 0;) {
            const int row = __builtin_ctz(left), length = __builtin_ctz(~(left >> row));
            left &= ~0U << (row + length);
            const std::int64_t now = first_row + row;
            const bool is_first = all.size() == before;
            if (is_first || !lasting ||
                now - all.back().last_row - 1 > faded_rows(bins.width())) {
                all.push_back({ now,
                                now,
                                bins,
                                bins,
                                bins,
                                0,
                                lasting,
                                is_from_start && is_first,
                                is_click });
            }
            all.back().last_row = now + length - 1;
            all.back().excess += excess * length / count;
        }
    }

    bin_span bins;
    unsigned rows = 0;
    double excess = 0;
    int carrier_octaves = 0;
    bool is_from_start = false;
    bool goes_on_above = false;
};

} // namespace

void burst_tracker::add(const sighting* found, std::size_t count)
{
    if (count != 0) {
        d_found.assign(found, found + count);
        std::sort(d_found.begin(), d_found.end(), [](const auto& a, const auto& b) {
            return a.first_bin < b.first_bin;
        });
        add_tracks(true);
        add_tracks(false);
        join_alike();
        if (std::any_of(d_tracks.begin(), d_tracks.end(), [](const track& each) {
                return !each.is_lasting;
            })) {
            join_brief_to_lasting();
        }
        for (track& each : d_tracks) {
            each.is_fresh = false;
        }
    }
    d_rows += strip_rows;
}

void burst_tracker::add_tracks(bool lasting)
{
    std::optional<adjoining> open;
    for (const sighting& next : d_found) {
        if (next.is_lasting != lasting) {
            continue;
        }
        if (open && open->reaches(next)) {
            open->take(next);
            continue;
        }
        if (open) {
            open->add_tracks(lasting, d_rows, d_tracks);
        }
        open.emplace(next);
    }
    if (open) {
        open->add_tracks(lasting, d_rows, d_tracks);
    }
}

template <class Meet>
void burst_tracker::for_neighbours(const Meet& meet)
{
    std::sort(d_tracks.begin(), d_tracks.end(), [](const track& a, const track& b) {
        return a.reach.first < b.reach.first;
    });
    for (std::size_t a = 0; a < d_tracks.size(); ++a) {
        const int furthest = d_tracks[a].reach.last + most_empty_bins + 1;
        for (std::size_t b = a + 1;
             b < d_tracks.size() && d_tracks[b].reach.first <= furthest;
             ++b) {
            if (d_tracks[a].is_fresh || d_tracks[b].is_fresh) {
                meet(a, b);
            }
        }
    }
}

void burst_tracker::join_alike()
{
    d_owners.resize(d_tracks.size());
    std::iota(d_owners.begin(), d_owners.end(), 0);
    const auto owner_of = [this](std::size_t index) {
        while (d_owners[index] != index) {
            index = d_owners[index] = d_owners[d_owners[index]];
        }
        return index;
    };
    for_neighbours([&](std::size_t first, std::size_t second) {
        if (are_one(d_tracks[first], d_tracks[second])) {
            d_owners[owner_of(second)] = owner_of(first);
        }
    });
    for (std::size_t index = 0; index < d_tracks.size(); ++index) {
        if (const std::size_t owner = owner_of(index); owner != index) {
            go_on_with(d_tracks[owner], d_tracks[index]);
        }
    }
    sweep_up();
}

void burst_tracker::join_brief_to_lasting()
{
    const auto meet = [](track& brief, track& lasting) {
        if (lasting.is_lasting && !brief.is_lasting && owns(lasting, brief)) {
            extend_in_time(lasting, brief);
            brief.is_gone = true;
        }
    };
    for_neighbours([&](std::size_t first, std::size_t second) {
        meet(d_tracks[first], d_tracks[second]);
        meet(d_tracks[second], d_tracks[first]);
    });
    sweep_up();
}

/// Those that came with an edge of something far stronger, or were cut off from it.
void burst_tracker::drop_clicks(std::int64_t before_row)
{
    constexpr int rows_kept = 4 * strip_rows;
    std::array<double, rows_kept + 1> strongest{};
    const auto at_edge = [&](std::int64_t row) -> double& {
        return strongest[std::clamp<std::int64_t>(d_rows - row, 0, rows_kept)];
    };
    std::vector<const track*> lasting;
    for (const track& each : d_tracks) {
        if (each.is_lasting) {
            lasting.push_back(&each);
        }
        for (const std::int64_t row : { each.first_row, each.last_row }) {
            at_edge(row) = std::max(at_edge(row), each.excess_a_row());
        }
    }
    for (track& each : d_tracks) {
        if (!each.is_lasting && each.last_row < before_row) {
            for (int offset = -edge_rows; offset <= edge_rows; ++offset) {
                each.is_gone |= at_edge(each.last_row + offset) > 4 * each.excess;
            }
            each.is_gone |=
                std::any_of(lasting.begin(), lasting.end(), [&](const track* whole) {
                    return is_cut_off(each, *whole);
                });
        }
    }
    sweep_up();
}

void burst_tracker::join_parts(std::int64_t before_row)
{
    std::sort(d_tracks.begin(), d_tracks.end(), [](const track& a, const track& b) {
        return a.bins.first < b.bins.first;
    });
    std::vector<track*> kept;
    for (track& next : d_tracks) {
        if (next.last_row >= before_row) {
            continue;
        }
        while (!kept.empty() &&
               (is_part_of(next, *kept.back()) || is_part_of(*kept.back(), next))) {
            absorb(next, *kept.back());
            kept.pop_back();
        }
        kept.push_back(&next);
    }
    sweep_up();
}

bool burst_tracker::is_burst(const track& ended, double threshold) const
{
    return !ended.is_click && ended.excess >= least_evidence * threshold &&
           std::none_of(d_tracks.begin(), d_tracks.end(), [&](const track& other) {
               return is_skirt(ended, other, threshold);
           });
}

void burst_tracker::take_ended(double threshold,
                               bool is_last,
                               std::vector<burst_box>& ended)
{
    const std::int64_t horizon = d_rows - (is_last ? 0 : most_faded_rows + 1);
    const auto has_ended = [=](const track& each) { return each.last_row < horizon; };
    if (std::any_of(d_tracks.begin(), d_tracks.end(), has_ended)) {
        // What ends a little later is settled now, while its cause is still here.
        drop_clicks(horizon + edge_rows);
        join_parts(horizon + edge_rows);
        for (track& each : d_tracks) {
            each.is_gone = has_ended(each);
            if (each.is_gone && is_burst(each, threshold)) {
                const std::int64_t first = each.is_from_start ? 0 : each.first_row;
                ended.push_back({ first,
                                  each.last_row,
                                  each.bins.first,
                                  each.bins.last,
                                  each.snr() });
            }
        }
        sweep_up();
    }
    d_rows = is_last ? 0 : d_rows;
}

void burst_tracker::sweep_up()
{
    const auto is_gone = [](const track& each) { return each.is_gone; };
    d_tracks.erase(std::remove_if(d_tracks.begin(), d_tracks.end(), is_gone),
                   d_tracks.end());
}

} // namespace gr::gpufft
