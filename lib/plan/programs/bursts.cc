// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/programs/planner.h"

#include "kernels/burst_rules.h"
#include "plan/factors.h"

namespace gr::gpufft::plan {

namespace {

using kernels::rows_ahead;
using kernels::strip_rows;

constexpr int threads = 256;

std::uint64_t rows_of(const slice& now) { return now.frames * strip_rows + rows_ahead; }
std::uint64_t strips_and_next(const slice& now) { return now.frames + 1; }
std::uint64_t first_row(const slice& now) { return now.earlier_results * strip_rows; }

program
plan_rows(route_planner& routes, const burst_request& request, const region_ptr& powers)
{
    program rows = plan_transform(routes, request.transform());
    rows.reslice([hop = request.row_hop()](slice now) {
        now.units = now.frames = rows_of(now);
        now.hop = hop;
        return now;
    });
    // The ring also holds the levels before a slice.
    rows.count_in_32_bits(round_up(request.bins(), kernels::comb_bins));
    const std::size_t most_rows =
        std::min<std::size_t>(rows.most_units, kernels::level_ring / 2);
    rows.most_units = (most_rows - rows_ahead) / strip_rows;
    return begun_with(std::move(rows), request, powers);
}

/// kernels::band_levels.
argument_list band_levels(const burst_request& request)
{
    const measure end = [request](const slice& now) {
        return first_row(now) + (now.frames - 1) * strip_rows + request.rows_in(now.tail);
    };
    return { state(kernels::level_ring * sizeof(float)), end, request.least_rise() };
}

} // namespace

program plan_bursts(route_planner& routes, const burst_request& request)
{
    constexpr int lanes = 32, fetched = 16, listing_threads = 128;
    const std::size_t bins = request.bins();
    const region_ptr powers = scratch(bins * sizeof(float), rows_of);
    const region_ptr views = scratch(sizeof(kernels::strip_view), strips_and_next);
    const std::size_t teeth = round_up(bins, kernels::comb_bins);
    const region_ptr means =
        scratch(teeth * sizeof(kernels::strip_mean), strips_and_next);
    const region_ptr in_combs = scratch(teeth * sizeof(kernels::strip_floor));
    const region_ptr floors = scratch(bins * sizeof(kernels::strip_floor));
    const region_ptr hits = scratch(bins * sizeof(kernels::bin_hits));
    const argument_list levels = band_levels(request);
    const argument threshold = argument::setting("threshold");

    program whole = plan_rows(routes, request, powers);
    const auto add = [&](const stage& kernel,
                         int block_threads,
                         std::size_t shared_bytes,
                         const measure& all_threads) {
        // kernels::power_rows comes first.
        const stage with_rows{
            kernel.type, { powers, bins, measure(&slice::frames), measure(first_row) }
        };
        launch made("bursts.h",
                    with_rows.owning(kernel.arguments),
                    block_threads,
                    1,
                    shared_bytes);
        made.cover(all_threads, block_threads);
        whole.launches.push_back(std::move(made));
    };
    add(nest("levels_kernel", threads, lanes).owning(levels),
        threads,
        threads * sizeof(float),
        [](const slice& now) { return rows_of(now) * lanes; });
    add(nest("views_kernel", threads).owning(levels).owning({ views }),
        threads,
        threads * sizeof(kernels::row_view),
        [](const slice& now) { return strips_and_next(now) * strip_rows; });
    add(nest("means_kernel", threads).owning({ views, means }),
        threads,
        0,
        [bins](const slice& now) { return strips_and_next(now) * bins; });
    add(nest("floors_kernel", fetched)
            .owning({ means,
                      state(bins * sizeof(kernels::bin_floor)),
                      in_combs,
                      threshold,
                      whole_setting("longest") }),
        kernels::comb_bins,
        sizeof(kernels::strip_mean) * fetched * kernels::comb_bins,
        argument(bins).value);
    add(nest("hits_kernel", threads).owning({ views, in_combs, floors, hits, threshold }),
        threads,
        0,
        [bins](const slice& now) { return now.frames * bins; });
    add(nest("sightings_kernel", listing_threads)
            .owning({ hits, floors, output_port(0), whole.framing.outputs[0].bytes() }),
        listing_threads,
        sizeof(unsigned),
        [](const slice& now) { return now.frames * listing_threads; });
    whole.description = "bursts in " + whole.description;
    return whole;
}

} // namespace gr::gpufft::plan
