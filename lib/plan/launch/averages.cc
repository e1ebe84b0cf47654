// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/launch/averages.h"

namespace gr::gpufft::plan {

namespace {

constexpr int threads = 128;
/// These kernels only wait for memory: many threads serve them better than registers.
constexpr int resident_blocks = 8;
constexpr std::size_t bins_per_thread = 4;

std::string share_of(std::size_t bins)
{
    return nest("bin_share", bins, bins_per_thread).type;
}
std::size_t team_for(std::size_t bins) { return divide_up(bins, bins_per_thread); }

} // namespace

std::size_t grouping::groups(const slice& now) const
{
    const std::size_t end = now.position + now.frames;
    return now.results() * divide_up(now.count, frames(now)) +
           divide_up(end % now.count, frames(now)) - now.position / frames(now);
}

argument_list grouping::run() const
{
    const grouping cuts = *this;
    return { measure(&slice::position),
             measure([](const slice& now) { return now.position + now.frames; }),
             measure(&slice::count),
             measure([=](const slice& now) {
                 return divide_up(now.count, cuts.frames(now));
             }),
             measure([=](const slice& now) { return now.position / cuts.frames(now); }),
             measure(&slice::results),
             measure([=](const slice& now) { return cuts.frames(now); }) };
}

group_rows rows_in_scratch(const grouping& cuts, sample_format real, std::size_t bins)
{
    const std::size_t bytes = bins * traits(real).bytes;
    return { scratch(bytes, [=](const slice& now) { return cuts.groups(now); }),
             cuts.most_frames > 1 ? state(bytes) : nullptr,
             traits(real).name,
             bins };
}

stage total_of(const group_rows& rows, const char* rule)
{
    return nest("row_total", rows.sample, rule)
        .owning({ rows.groups, rows.carried })
        .owning(alternating(rows.bins * sizeof(double), &slice::turn));
}

group_rows add_row_groups(program& whole,
                          const grouping& cuts,
                          const group_rows& frames,
                          const char* rule)
{
    group_rows totals = rows_in_scratch(cuts, sample_format::rf64, frames.bins);
    const measure groups = [=](const slice& now) { return cuts.groups(now); };
    const stage kernel =
        nest("row_group_kernel", share_of(frames.bins), threads, frames.sample, rule)
            .owning({ frames.groups, totals.groups, totals.carried })
            .owning(cuts.run())
            .owning({ groups });
    launch made("row_groups.h", kernel, threads, resident_blocks);
    made.cover([=, team = team_for(frames.bins)](
                   const slice& now) { return team * groups(now); },
               threads);
    whole.launches.push_back(std::move(made));
    return totals;
}

void add_averages(program& whole,
                  const grouping& cuts,
                  std::size_t bins,
                  const std::vector<stage>& traces,
                  bool smoothed)
{
    const std::size_t team = team_for(bins);
    const measure lanes = [=](const slice& now) {
        const bool in_turn = smoothed && now.live->number("alpha") != 1;
        return in_turn ? 1 : divide_up(now.position + now.frames, now.count);
    };
    const stage kernel = nest("average_kernel", share_of(bins), threads, traces);
    launch made("averages.h",
                kernel.owning(cuts.run()).owning({ lanes }),
                threads,
                resident_blocks);
    made.cover([=](const slice& now) { return team * lanes(now); }, threads);
    whole.count_in_32_bits(team);
    whole.launches.push_back(std::move(made));
}

} // namespace gr::gpufft::plan
