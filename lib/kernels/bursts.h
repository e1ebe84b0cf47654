// SPDX-License-Identifier: GPL-3.0-or-later
#pragma once

// The launches that run burst_rules.h, in their order. Each but the last two also takes
// the strip after the slice's own, on which the last one's floor depends.

#include "burst_rules.h"
#include "formats.h"

namespace gr::gpufft::kernels {

/// The rows of a slice.
struct power_rows {
    GPUFFT_INLINE float at(unsigned row, unsigned bin) const
    {
        return powers[static_cast<int64>(row) * bins + bin];
    }

    GPUFFT_INLINE unsigned combs() const { return (bins + comb_bins - 1) / comb_bins; }

    /// Where means and floors lie for floors_kernel: each comb's bins side by side.
    GPUFFT_INLINE unsigned in_combs(unsigned strip, unsigned bin) const
    {
        return (strip * combs() + bin % combs()) * comb_bins + bin / combs();
    }

    const float* powers;
    alignas(8) unsigned bins;
    alignas(8) unsigned strips;
    int64 first_row; ///< Since the start.
};

/// So many threads share a row.
template <int Threads, int Lanes>
struct levels_kernel {
    struct arguments {
        power_rows rows;
        band_levels levels;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const power_rows& rows = given.rows;
        const unsigned row = (block_index() * Threads + thread_index()) / Lanes;
        const unsigned lane = thread_index() % Lanes;
        const unsigned count = rows.bins < level_bins ? rows.bins : level_bins;
        const bool is_there = row < rows.strips * strip_rows + rows_ahead;
        float total = 0;
        GPUFFT_UNROLL
        for (unsigned turn = 0; turn < level_bins / Lanes; ++turn) {
            if (const unsigned index = turn * Lanes + lane; is_there && index < count) {
                total +=
                    log2(at_least(rows.at(row, index * rows.bins / count), least_power));
            }
        }
        float* const totals = shared_memory<float>() + thread_index();
        *totals = total;
        barrier();
        if (is_there && lane == 0) {
            for (int other = 1; other < Lanes; ++other) {
                total += totals[other];
            }
            given.levels.ring[(rows.first_row + row) & (level_ring - 1)] =
                exp2(total / static_cast<float>(count));
        }
    }
};

/// A thread looks at one row.
template <int Threads>
struct views_kernel {
    struct arguments {
        power_rows rows;
        band_levels levels;
        strip_view* views;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned row = block_index() * Threads + thread_index();
        const bool is_there = row / strip_rows <= given.rows.strips;
        row_view* const own = shared_memory<row_view>() + thread_index();
        if (is_there) {
            *own = given.levels.view(given.rows.first_row + row);
        }
        barrier();
        if (is_there && row % strip_rows == 0) {
            given.views[row / strip_rows] = strip_view(own);
        }
    }
};

/// A thread takes one bin of one strip.
template <int Threads>
struct means_kernel {
    struct arguments {
        power_rows rows;
        const strip_view* views;
        strip_mean* means;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned index = block_index() * Threads + thread_index();
        const unsigned strip = index / given.rows.bins, bin = index % given.rows.bins;
        if (strip > given.rows.strips) {
            return;
        }
        const unsigned quiet = given.views[strip].quiet;
        float total = 0;
        GPUFFT_UNROLL
        for (int row = 0; row < strip_rows; ++row) {
            const float power = given.rows.at(strip * strip_rows + row, bin);
            total += (quiet >> row & 1) != 0 ? power : 0;
        }
        given.means[given.rows.in_combs(strip, bin)] =
            strip_mean::of(total, given.views[strip].quiet_rows);
    }
};

/// A block takes one comb through the strips in order. Means are fetched for several
/// strips at once, as each step would otherwise wait for memory.
template <int Fetched>
struct floors_kernel {
    struct arguments {
        power_rows rows;
        const strip_mean* means;
        bin_floor* followed;
        strip_floor* floors;
        double threshold;
        alignas(8) int longest;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned bins = given.rows.bins, end = given.rows.strips + 1;
        const unsigned combs = given.rows.combs(), pitch = combs * comb_bins;
        const unsigned tooth = block_index() * comb_bins + thread_index();
        const unsigned bin = thread_index() * combs + block_index();
        const bool is_there = bin < bins, is_resumed = given.rows.first_row != 0;
        const int teeth = count_in_block(is_there);
        const auto threshold = static_cast<float>(given.threshold);
        strip_mean* const fetched = shared_memory<strip_mean>() + thread_index();
        bin_floor own = is_there && is_resumed ? given.followed[bin] : bin_floor();

        for (unsigned first = is_resumed ? 1 : 0; first < end; first += Fetched) {
            GPUFFT_UNROLL
            for (unsigned turn = 0; turn < Fetched; ++turn) {
                fetched[turn * comb_bins] =
                    is_there && first + turn < end
                        ? given.means[(first + turn) * pitch + tooth]
                        : strip_mean{};
            }
            GPUFFT_ROLLED_LOOP
            for (unsigned strip = first; strip < first + Fetched && strip < end;
                 ++strip) {
                const strip_mean next = fetched[(strip - first) * comb_bins];
                const float gain = vote(own, next, is_there, teeth);
                const strip_floor floor =
                    own.follow(next, gain, threshold, given.longest);
                if (is_there && strip != 0) {
                    given.floors[(strip - 1) * pitch + tooth] = floor;
                }
            }
        }
        if (is_there) {
            given.followed[bin] = own;
        }
    }

    /// The voters' median change, if enough of them agree; else 1.
    static GPUFFT_INLINE float
    vote(const bin_floor& own, const strip_mean& next, bool is_there, int teeth)
    {
        const bool votes = own.votes(next);
        const bool up = votes && own.has_risen(next),
                   down = votes && own.has_fallen(next);
        // One count is enough to tell that most strips have no majority.
        if (!is_carried(count_in_block(is_there & (up | down | !votes)), teeth, teeth)) {
            return 1;
        }
        const int voters = count_in_block(votes);
        const int ups = count_in_block(up), downs = count_in_block(down);
        if (!is_carried(ups > downs ? ups : downs, voters, teeth)) {
            return 1;
        }
        // Positive floats are in the order of their bits.
        const auto change = coding::same_bits<unsigned>(votes ? own.change(next) : 0);
        unsigned median = 0;
        GPUFFT_ROLLED_LOOP
        for (unsigned bit = 1U << 30; bit != 0; bit >>= 1) {
            if (count_in_block(votes && change < (median | bit)) <= voters / 2) {
                median |= bit;
            }
        }
        return coding::same_bits<float>(median);
    }
};

/// A thread takes one bin of one strip, and puts its floor in the order of the bins.
template <int Threads>
struct hits_kernel {
    struct arguments {
        power_rows rows;
        const strip_view* views;
        const strip_floor* in_combs;
        strip_floor* floors;
        bin_hits* hits;
        double threshold;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const unsigned index = block_index() * Threads + thread_index();
        const unsigned strip = index / given.rows.bins, bin = index % given.rows.bins;
        if (strip >= given.rows.strips) {
            return;
        }
        // Fetched together, as no load would be moved ahead of a division.
        float powers[strip_rows];
        GPUFFT_UNROLL
        for (int row = 0; row < strip_rows; ++row) {
            powers[row] = given.rows.at(strip * strip_rows + row, bin);
        }
        const strip_floor floor = given.in_combs[given.rows.in_combs(strip, bin)];
        given.floors[index] = floor;
        given.hits[index] = bin_hits::among(
            powers, 1, given.views[strip], floor, static_cast<float>(given.threshold));
    }
};

/// A block lists one strip's sightings, in no fixed order.
template <int Threads>
struct sightings_kernel {
    struct arguments {
        power_rows rows;
        const bin_hits* hits;
        const strip_floor* floors;
        char* results;
        int64 result_bytes;
    };

    static GPUFFT_INLINE void run(const arguments& given)
    {
        const auto bins = static_cast<int>(given.rows.bins);
        const unsigned first = block_index() * bins;
        const strip_hits strip{ given.hits + first, given.floors + first, bins };
        auto* const head =
            reinterpret_cast<uint64*>(given.results + block_index() * given.result_bytes);
        auto* const list = reinterpret_cast<sighting*>(head + 1);
        auto* const count = shared_memory<unsigned>();
        if (thread_index() == 0) {
            *count = 0;
        }
        barrier();
        for (int bin = thread_index() * sighted_bins; bin < bins;
             bin += Threads * sighted_bins) {
            // These loads go out together, and leave what the walk needs in the cache.
            // The floors are read for that alone.
            unsigned any = 0;
            GPUFFT_UNROLL
            for (int next = bin; next < bin + sighted_bins; ++next) {
                if (next < bins) {
                    any |= strip.hits[next].rows |
                           (strip.floors[next].is_from_start ? 1U : 0U);
                }
            }
            if (any == 0) {
                continue;
            }
            strip.sight(
                bin, [=](const sighting& found) { list[atomicAdd(count, 1U)] = found; });
        }
        barrier();
        if (thread_index() == 0) {
            *head = *count;
        }
    }
};

} // namespace gr::gpufft::kernels
