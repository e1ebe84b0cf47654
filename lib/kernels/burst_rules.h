// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// How rows of powers become sightings. Plain C++, which both engines run.

#include "sighting.h"

namespace gr::gpufft::kernels {

/// Silence counts as this, so that ratios stay finite.
constexpr float least_power = 1e-24F;
constexpr float most_power = 3.4e38F;
/// A row's level is the geometric mean of so many bins at most, spread over the band.
constexpr int level_bins = 256;
/// Levels are kept in a ring, by their row's number since the start.
constexpr int level_ring = 1 << 18;
/// Bins that vote together on a change of gain. They too are spread over the band.
constexpr int comb_bins = 128;
/// One thread finds the sightings among so many.
constexpr int sighted_bins = 64;

/// A NaN in 'value' stays.
constexpr float at_least(float value, float least)
{
    return value < least ? least : value;
}
constexpr float at_most(float value, float most) { return value > most ? most : value; }

struct row_view {
    float level;
    bool is_usable;
    bool is_quiet;   ///< No burst fills the band, so it shows the floor.
    bool is_at_step; ///< Of the gain, which makes each strong carrier click.
};

struct band_levels {
    constexpr float at(long long row) const { return ring[row & (level_ring - 1)]; }
    constexpr bool is_usable(long long row) const
    {
        return row >= 0 && row < end && at(row) <= most_power;
    }

    /// Whether the band stays about so high for lasting_rows, or until the stream ends.
    constexpr bool lasts(long long row) const
    {
        if (!is_usable(row)) {
            return false;
        }
        const float low = at(row) / static_cast<float>(least_rise);
        const auto is_high = [&](long long next) {
            return next >= end || (next >= 0 && !(at(next) < low));
        };
        // Several rows are fetched at once, as a device would wait for each in turn.
        constexpr int at_once = (lasting_rows - 1) / 7;
        int run = 1;
        for (int way = 1; way >= -1; way -= 2) {
            long long next = row;
            for (bool goes_on = true; goes_on && run < lasting_rows;) {
                for (int turn = 0; turn < at_once; ++turn) {
                    goes_on &= is_high(next += way);
                    run += goes_on ? 1 : 0;
                }
            }
        }
        return run >= lasting_rows;
    }

    constexpr bool is_at_step(long long row) const
    {
        if (!is_usable(row - 2) || !is_usable(row + 2)) {
            return false;
        }
        const float before = at(row - 2), after = at(row + 2);
        const auto rise = static_cast<float>(least_rise);
        return (after > rise * before && lasts(row + 2)) ||
               (before > rise * after && lasts(row - 2));
    }

    constexpr row_view view(long long row) const
    {
        const bool is_quiet = lasts(row);
        return { is_quiet ? at(row) : 0, is_usable(row), is_quiet, is_at_step(row) };
    }

    float* ring;
    long long end;     ///< The first row that there are no samples for.
    double least_rise; ///< Between two levels, that noise does not give.
};

struct strip_view {
    constexpr explicit strip_view(const row_view* rows)
    {
        float total = 0;
        for (int row = 0; row < strip_rows; ++row) {
            total += rows[row].level;
            usable |= (rows[row].is_usable ? 1U : 0U) << row;
            quiet |= (rows[row].is_quiet ? 1U : 0U) << row;
            at_step |= (rows[row].is_at_step ? 1U : 0U) << row;
        }
        quiet_rows = static_cast<float>(rows_among(quiet));
        for (int row = 0; row < strip_rows; ++row) {
            gains[row] = rows[row].is_quiet ? rows[row].level / total * quiet_rows : 1;
        }
    }

    /// Of each row beside the strip's mean, which places a step within the strip.
    float gains[strip_rows] = {};
    float quiet_rows = 0;
    unsigned usable = 0;
    unsigned quiet = 0;
    unsigned at_step = 0;
};

/// One bin's mean power in the quiet rows of a strip.
struct alignas(8) strip_mean {
    static constexpr strip_mean of(float total, float rows)
    {
        return { at_least(total / at_least(rows, 1), least_power), rows / strip_rows };
    }
    constexpr bool is_sure() const { return weight >= 0.5F; }

    float power;
    float weight; ///< 1 if all rows are quiet.
};

/// What one bin of a strip is held against.
struct strip_floor {
    constexpr float in_row(float gain) const { return at_least(mean * gain, least); }

    float mean;
    float least;
    bool is_from_start;
};

/// Follows one bin's noise floor from strip to strip. It starts as zeros.
class bin_floor
{
public:
    /// Whether it has a say in a change of gain.
    constexpr bool votes(const strip_mean& next) const
    {
        return is_known() && d_held == 0 && next.is_sure();
    }
    constexpr float change(const strip_mean& next) const
    {
        return at_most(next.power / d_now, most_power);
    }
    constexpr bool has_risen(const strip_mean& next) const
    {
        return next.power > least_change * d_now;
    }
    constexpr bool has_fallen(const strip_mean& next) const
    {
        return least_change * next.power < d_now;
    }

    /// Gives the floor of the strip before 'next'.
    constexpr strip_floor
    follow(const strip_mean& next, float gain, float threshold, int longest)
    {
        const bool may_have_ended = next.power * threshold < at_most(d_first, d_earlier);
        if ((gain == 1) & next.is_sure() & (d_age >= settled_age) & (d_held <= longest) &
            !may_have_ended) {
            return follow_settled(next, threshold);
        }
        // Across a step, the mean is that of the few loudest rows.
        const bool is_level = gain == 1;
        if (!is_level) {
            step(next, gain);
        }
        const bool has_ended = is_level && next.is_sure() &&
                               next.power * threshold < at_most(d_first, d_earlier);
        if (has_ended || d_held > longest) {
            d_age = d_first = 0;
            d_held = 0;
        }
        if (is_level && next.weight != 0) {
            learn(next, threshold);
        }
        const float newest = d_age >= settled_age ? d_now : uncertain_floor();
        // The very first strip shows for itself where a burst began.
        return pass_on(
            newest, has_ended ? newest : d_before, has_ended && d_earlier != most_power);
    }

private:
    static constexpr float least_change = 1.3F;
    /// The strips that it averages. From then on, following it takes no division.
    static constexpr float settled_age = 16;

    /// What follow() comes to nearly always. A device takes one strip after another, and
    /// spends most of that time on any branch.
    constexpr strip_floor follow_settled(const strip_mean& next, float threshold)
    {
        const bool is_covered = next.power > threshold * d_now;
        const float learnt = blended(next, next.weight * (1 / settled_age), 3 * d_now);
        d_now = is_covered ? d_now : learnt;
        d_age += is_covered ? 0 : next.weight;
        d_held = is_covered ? d_held + 1 : 0;
        return pass_on(d_now, d_before, false);
    }

    constexpr strip_floor pass_on(float newest, float middle, bool is_from_start)
    {
        const float least = at_most(at_most(newest, middle), d_earlier);
        d_earlier = d_before;
        d_before = newest;
        return { middle, least, is_from_start };
    }

    /// A weak signal, or the edge of a strong one, counts as 'most', and so raises it
    /// slowly.
    constexpr float blended(const strip_mean& next, float share, float most) const
    {
        const float power = at_most(at_most(next.power, most), most_power);
        const float mixed = (1 - share) * d_now + share * power;
        return next.is_sure() ? at_most(mixed, 5 * next.power) : mixed;
    }

    /// A young floor is taken higher.
    constexpr float uncertain_floor() const
    {
        return is_known() ? d_now + d_now / (d_age * d_age) : most_power;
    }
    constexpr bool is_known() const { return d_age >= 0.5F; }

    constexpr void step(const strip_mean& next, float gain)
    {
        constexpr float far = 2.5F;
        const float old = d_now, moved = change(next);
        d_now = at_most(at_least(old * gain, least_power), most_power);
        d_first = gain < 0.5F || gain > 2 ? 0 : d_first;
        if (gain > 1) {
            d_before_rise = old;
        } else if (d_held == 0 && gain * far < 1) {
            // The end of something wide passes for a fall, and leaves out the bins beside
            // it. Those have stayed, or go back to where they were before it.
            const bool has_stayed = moved * far > 1 && moved < far;
            d_now =
                has_stayed
                    ? old
                    : at_least(d_now, at_most(at_most(d_before_rise, old), next.power));
        }
    }

    constexpr void learn(const strip_mean& next, float threshold)
    {
        if (is_known() && next.power > threshold * d_now) {
            ++d_held;
            return;
        }
        const float most = is_known() ? 3 * d_now : most_power;
        const bool is_first = d_before == most_power;
        d_held = 0;
        d_age += next.weight;
        const float share =
            d_age >= settled_age ? next.weight * (1 / settled_age) : next.weight / d_age;
        d_now = blended(next, share, most);
        d_first = is_first ? d_now : d_first;
    }

    float d_now = 0;
    float d_age = 0; ///< In strips.
    /// What was there at the start. It was a burst if the bin falls far below at once.
    float d_first = 0;
    float d_before_rise = 0; ///< The last one of the gain.
    float d_before = most_power;
    float d_earlier = most_power;
    int d_held = 0; ///< Strips for which a signal has covered it.
};

/// Whether so many bins of a comb are enough to show that the gain has changed.
constexpr bool is_carried(int ayes, int voters, int bins)
{
    return 4 * voters >= bins && 4 * ayes >= 3 * voters;
}

/// Where one bin of a strip passed the threshold.
struct alignas(8) bin_hits {
    /// The bin's powers are 'stride' apart.
    static constexpr bin_hits among(const float* powers,
                                    unsigned long long stride,
                                    const strip_view& view,
                                    const strip_floor& floor,
                                    float threshold)
    {
        // The bins of a burst from the start need not all end in one strip.
        unsigned rows = floor.is_from_start ? 1 : 0;
        float excess = 0;
        for (int row = 0; row < strip_rows; ++row) {
            const float ratio = powers[row * stride] / floor.in_row(view.gains[row]);
            const bool passes = ratio > threshold && (view.usable >> row & 1) != 0;
            rows |= (passes ? 1U : 0U) << row;
            excess += passes ? ratio : 0;
        }
        // Rows overlap by half, so each abrupt end clicks in two.
        const bool is_lasting = floor.is_from_start ||
                                (rows & rows >> 1 & rows >> 2) != 0 ||
                                rows_among(rows) > 4;
        const unsigned kept = is_lasting ? rows : rows & ~view.at_step;
        return { excess, static_cast<unsigned short>(kept), is_lasting };
    }

    float excess;
    unsigned short rows;
    bool is_lasting;
};

/// One strip, bin by bin.
struct strip_hits {
    /// Calls take() for each sighting among the sighted_bins from 'first'.
    template <class Take>
    constexpr void sight(int first, const Take& take) const
    {
        const int end = first + sighted_bins < bins ? first + sighted_bins : bins;
        for (int bin = first; bin < end;) {
            if (hits[bin].rows == 0) {
                ++bin;
                continue;
            }
            sighting found{};
            found.first_bin = bin;
            found.is_lasting = hits[bin].is_lasting;
            for (; bin < end && hits[bin].rows != 0 &&
                   hits[bin].is_lasting == found.is_lasting;
                 ++bin) {
                found.excess += hits[bin].excess;
                found.rows |= hits[bin].rows;
                found.is_from_start |= floors[bin].is_from_start;
                ++found.bins;
            }
            found.goes_on_above = found.is_lasting && is_hidden_above(bin - 1);
            found.carrier_octaves =
                found.is_lasting ? 0 : peak_near(bin - found.bins, bin);
            take(found);
        }
    }

    /// Of the floor over its lowest, in octaves of power.
    constexpr unsigned char peak_near(int first, int end) const
    {
        constexpr int reach = 8, most_octaves = 64;
        float lowest = most_power, highest = 0;
        for (int bin = first - reach; bin < end + reach; ++bin) {
            if (bin >= 0 && bin < bins) {
                lowest = at_most(floors[bin].mean, lowest);
                highest = at_least(floors[bin].mean, highest);
            }
        }
        unsigned char octaves = 0;
        while (octaves < most_octaves && (lowest *= 2) < highest) {
            ++octaves;
        }
        return octaves;
    }

    constexpr bool is_hidden_above(int last) const
    {
        constexpr int most_hidden = 24;
        int next = last + 1;
        while (next < bins && next - last <= most_hidden && !hits[next].is_lasting) {
            ++next;
        }
        if (next == bins || !hits[next].is_lasting) {
            return false;
        }
        // The skirts of two neighbours raise the floor too, but least in the middle.
        const float middle = floors[(last + next) / 2].mean;
        return middle > 2 * at_least(floors[last].mean, floors[next].mean) &&
               middle >= at_most(floors[last + 1].mean, floors[next - 1].mean);
    }

    const bin_hits* hits;
    const strip_floor* floors;
    int bins;
};

} // namespace gr::gpufft::kernels
