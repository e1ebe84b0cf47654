// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/launch/averages.h"

namespace gr::gpufft::plan {

namespace {

constexpr int threads = 128;
/// Without a cap, the compiler unrolls the sum until few threads fit.
constexpr int resident_blocks = 8;
constexpr std::size_t bins_per_thread = 4;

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

group_rows::group_rows(const grouping& cuts, sample_format real, std::size_t bins)
    : groups(scratch(bins * traits(real).bytes,
                     [=](const slice& now) { return cuts.groups(now); })),
      carried(cuts.most_frames > 1 ? state(bins * traits(real).bytes) : nullptr),
      sample(traits(real).name),
      bins(bins)
{}

stage total_of(const group_rows& rows, const char* rule)
{
    return nest("row_total", rows.sample, rule)
        .owning({ rows.groups, rows.carried })
        .owning(alternating(rows.bins * sizeof(double), &slice::turn));
}

stage mean_trace(const group_rows& rows, const stage& sink, bool smoothed, bool from_zero)
{
    return nest("mean_trace", total_of(rows, "sum_of"), sink, from_zero)
        .owning(alternating(rows.bins * sizeof(double), &slice::finishing_turn))
        .owning({ measure([](const slice& now) { return now.finishing_turn == 0; }),
                  smoothed ? argument::setting("alpha") : argument(1.0),
                  argument::real([](const slice& now) {
                      return 1 / static_cast<double>(now.count);
                  }) });
}

void add_averages(program& whole,
                  const grouping& cuts,
                  std::size_t bins,
                  const std::vector<stage>& traces,
                  bool smoothed)
{
    const std::size_t team = divide_up(bins, bins_per_thread);
    const measure lanes = [=](const slice& now) {
        const bool in_turn = smoothed && now.live->number("alpha") != 1;
        return in_turn ? 1 : divide_up(now.position + now.frames, now.count);
    };
    const stage kernel = nest(
        "average_kernel", nest("bin_share", bins, bins_per_thread).type, threads, traces);
    launch made("averages.h",
                kernel.owning(cuts.run()).owning({ lanes }),
                threads,
                resident_blocks);
    made.cover([=](const slice& now) { return team * lanes(now); }, threads);
    whole.count_in_32_bits(team);
    whole.launches.push_back(std::move(made));
}

} // namespace gr::gpufft::plan
