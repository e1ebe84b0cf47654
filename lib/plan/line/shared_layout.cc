// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/line/shared_layout.h"

#include "plan/cost/resources.h"

#include <algorithm>
#include <array>
#include <limits>

namespace gr::gpufft::plan {

namespace {

constexpr int bank_row_bytes = 128;
constexpr int threads_played = 256;

class bank_player
{
public:
    bank_player(const line_task& task, const line_plan& plan)
        : d_task(task), d_plan(plan), d_banks(bank_row_bytes / task.element_bytes())
    {}

    int banks() const { return d_banks; }

    /// Adds each exchange's best padding to 'paddings', and gives their cycles.
    int play_exchanges(const std::vector<int>& radices,
                       const line_access& first,
                       int pitch,
                       std::vector<int>& paddings) const
    {
        int total = 0;
        int done = 1;
        for (std::size_t i = 0; i + 1 < radices.size(); done *= radices[i++]) {
            const int next = done * radices[i];
            const int gaps = d_task.length / next - 1;
            int fewest = std::numeric_limits<int>::max();
            paddings.push_back(0);
            for (int padding = 0;
                 padding < d_banks && d_task.length + gaps * padding <= pitch;
                 ++padding) {
                const int cycles =
                    play(i == 0 ? first : d_task.out,
                         pitch,
                         radices[i],
                         [&](int b) { return b / done * (next + padding) + b % done; }) +
                    play(d_task.out, pitch, radices[i + 1], [&](int b) {
                        return b + b / next * padding;
                    });
                if (cycles < fewest) {
                    fewest = cycles;
                    paddings.back() = padding;
                }
            }
            total += fewest;
        }
        paddings.push_back(0);
        return total;
    }

    int play_staging(int pitch) const
    {
        const auto in_order = [](int b) { return b; };
        return (d_plan.staged_in
                    ? play(d_task.in, pitch, d_plan.radices.front(), in_order)
                    : 0) +
               (d_plan.staged_out
                    ? play(d_task.out, pitch, d_plan.radices.back(), in_order)
                    : 0);
    }

private:
    /// The cycles for one access by each thread's first butterfly. Its other accesses
    /// are the same pattern, moved.
    template <class Offset>
    int play(const line_access& seating, int pitch, int radix, const Offset& offset) const
    {
        const int threads = std::min(d_plan.threads(), threads_played);
        const bool columns = seating.columns != 0;
        int cycles = 0;
        for (int first = 0; first < threads; first += d_banks) {
            std::array<int, 16> hits{};
            for (int t = first; t < std::min(first + d_banks, threads); ++t) {
                const int line = columns ? t % d_plan.lines : t / d_plan.team;
                const int member = columns ? t / d_plan.lines : t % d_plan.team;
                if (member < d_task.length / radix) {
                    ++hits[(line * pitch + offset(member)) % d_banks];
                }
            }
            cycles += *std::max_element(hits.begin(), hits.end());
        }
        return cycles;
    }

    const line_task& d_task;
    const line_plan& d_plan;
    int d_banks;
};

} // namespace

shared_layout lay_out_shared(const line_task& task, const line_plan& plan)
{
    const int bound = shared_elements_bound(task, plan);
    if (bound == 0) {
        return { { 0 }, { 0 }, 0 };
    }
    const bank_player player(task, plan);
    const std::vector<int> reversed(plan.radices.rbegin(), plan.radices.rend());
    const int least = task.length + (task.permuted ? 1 : 0);
    const int pitches = plan.lines == 1 ? 1 : player.banks();

    shared_layout best;
    int fewest = std::numeric_limits<int>::max();
    for (int pitch = bound; pitch > bound - pitches && pitch >= least; --pitch) {
        shared_layout layout{ {}, {}, pitch };
        int cycles = player.play_staging(pitch) +
                     player.play_exchanges(plan.radices, task.in, pitch, layout.forward);
        if (task.transforms > 1) {
            cycles += player.play_exchanges(reversed, task.out, pitch, layout.backward);
        }
        if (cycles < fewest) {
            fewest = cycles;
            best = layout;
        }
    }
    return best;
}

} // namespace gr::gpufft::plan
