// SPDX-License-Identifier: GPL-3.0-or-later
#include "plan/line/shared_layout.h"

#include "kernels/flat_sweep.h"
#include "plan/cost/resources.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace gr::gpufft::plan {

namespace {

constexpr int bank_row_bytes = 128;

class bank_player
{
public:
    bank_player(const line_task& task, const line_plan& plan, int most_threads)
        : d_task(task),
          d_plan(plan),
          d_threads(std::min(plan.threads(), most_threads)),
          d_banks(bank_row_bytes / task.element_bytes())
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
            const int span = d_task.span_at(next), stride = span / radices[i + 1];
            int fewest = std::numeric_limits<int>::max();
            paddings.push_back(0);
            for (int padding = 0; padding < d_banks && fewest > 2 * least_cycles() &&
                                  d_task.length + gaps * padding <= pitch;
                 ++padding) {
                const int cycles =
                    play(i == 0 ? first : d_task.out,
                         pitch,
                         radices[i],
                         [&](int b) { return b / done * (next + padding) + b % done; }) +
                    play(d_task.out, pitch, radices[i + 1], [&](int b) {
                        const int first = b / stride * span + b % stride;
                        return first + first / next * padding;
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

    /// Likewise for the prologue's padding, and the epilogue.
    int play_staging(int pitch, int& padding) const
    {
        const auto in_order = [](int b) { return b; };
        const int sweep = play_sweep(pitch);
        const int out =
            d_plan.staged_out
                ? play(d_task.out, pitch, d_plan.radices.back(), in_order) + sweep
                : 0;
        if (!d_plan.staged_in) {
            return out;
        }
        const int radix = d_plan.radices.front(), run = d_task.span_at(1);
        const int stride = run / radix;
        // Values from other blocks of a cluster arrive with no gaps.
        const int gaps = d_task.in.staged == staging::never ? 0 : d_task.length / run - 1;
        int fewest = std::numeric_limits<int>::max();
        for (int gap = 0;
             gap < (gaps == 0 ? 1 : d_banks) && d_task.length + gaps * gap <= pitch;
             ++gap) {
            const int cycles =
                play(d_task.in,
                     pitch,
                     radix,
                     [&](int b) { return b / stride * (run + gap) + b % stride; }) +
                (gap == 0 ? 0 : least_cycles()); // A store then straddles gaps.
            if (cycles < fewest) {
                fewest = cycles;
                padding = gap;
            }
        }
        return fewest + sweep + out;
    }

    /// The cycles of one access that has no conflicts.
    int least_cycles() const { return (d_threads + d_banks - 1) / d_banks; }

private:
    /// What it costs a flat sweep that the lines in one row of banks do not follow on.
    int play_sweep(int pitch) const
    {
        const bool is_flat = d_plan.lines > 1 && d_plan.team < kernels::flat_below;
        if (!is_flat || d_task.is_shape() || (pitch - d_task.length) % d_banks == 0) {
            return 0;
        }
        const int straddling = d_banks - std::gcd(d_task.length, d_banks);
        return least_cycles() * std::min(straddling, d_task.length) / d_task.length;
    }

    /// The cycles for one access by each thread's first butterfly. Its other accesses
    /// are the same pattern, moved.
    template <class Offset>
    int play(const line_access& seating, int pitch, int radix, const Offset& offset) const
    {
        const bool columns = seating.columns != 0;
        const int butterflies = d_task.length / radix;
        // Planning spends most of its time here, so the seats are counted, not divided.
        int line = 0, member = 0, cycles = 0;
        int& faster = columns ? line : member;
        int& slower = columns ? member : line;
        const int abreast = columns ? d_plan.lines : d_plan.team;
        for (int first = 0; first < d_threads; first += d_banks) {
            std::array<int, 16> hits{};
            int most = 0;
            for (int t = first; t < std::min(first + d_banks, d_threads); ++t) {
                if (member < butterflies) {
                    const int bank = (line * pitch + offset(member)) & (d_banks - 1);
                    most = std::max(most, ++hits[bank]);
                }
                if (++faster == abreast) {
                    faster = 0;
                    ++slower;
                }
            }
            cycles += most;
        }
        return cycles;
    }

    const line_task& d_task;
    const line_plan& d_plan;
    int d_threads;
    int d_banks;
};

/// With the cycles of all its accesses, each over that of one with no conflicts.
std::pair<shared_layout, double>
best_layout(const line_task& task, const line_plan& plan, int threads_played)
{
    const int bound = shared_elements_bound(task, plan);
    if (bound == 0) {
        return { { { 0 }, { 0 }, 0 }, 0 };
    }
    const bank_player player(task, plan, threads_played);
    const std::vector<int> reversed(plan.radices.rbegin(), plan.radices.rend());
    // Rader's sample 0 and a real transform's last bin lie beyond the line.
    const int least = task.length + (task.permuted ? 1 : 0) + (task.tangled ? 1 : 0);
    std::vector<int> pitches{ bound };
    while (plan.lines > 1 && pitches.back() > least) {
        const bool has_every_bank = static_cast<int>(pitches.size()) == player.banks();
        pitches.push_back(has_every_bank ? least : pitches.back() - 1);
    }

    shared_layout best;
    int fewest = std::numeric_limits<int>::max();
    for (const int pitch : pitches) {
        shared_layout layout{ {}, {}, pitch };
        int cycles = player.play_staging(pitch, layout.staged) +
                     player.play_exchanges(plan.radices, task.in, pitch, layout.forward);
        if (task.transforms > 1) {
            cycles += player.play_exchanges(reversed, task.out, pitch, layout.backward);
        }
        // A sweep finds its places more easily with no gaps between lines.
        if (cycles < fewest || (cycles == fewest && pitch == least)) {
            fewest = cycles;
            best = layout;
        }
    }
    return { best, 1.0 * fewest / player.least_cycles() };
}

} // namespace

shared_layout lay_out_shared(const line_task& task, const line_plan& plan)
{
    constexpr int threads = 256;
    return best_layout(task, plan, threads).first;
}

double bank_conflicts(const line_task& task, line_plan plan)
{
    constexpr int threads = 32, half_warp = 16;
    plan.lines = plan.team < half_warp ? (threads + plan.team - 1) / plan.team : 1;
    const int accesses = 2 * static_cast<int>(plan.radices.size() - 1) +
                         (plan.staged_in ? 1 : 0) + (plan.staged_out ? 1 : 0);
    return std::max(0.0, best_layout(task, plan, threads).second - accesses);
}

} // namespace gr::gpufft::plan
