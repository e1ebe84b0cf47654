// SPDX-License-Identifier: GPL-3.0-or-later
#include "sweep.h"

#include "engine/gpu/executor.h"
#include "jobs.h"
#include "plan/programs/planner.h"
#include "stopwatch.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ostream>
#include <random>
#include <set>

namespace gr::gpufft::tune {

namespace {

using clock = std::chrono::steady_clock;

/// Passes are timed one by one.
device::limits with_passes_apart(device::limits limits)
{
    limits.cache_bytes = 0;
    limits.cluster_blocks = 1;
    return limits;
}

plan::tuning with_no_known_plans(const device::limits& limits)
{
    plan::tuning built_in = plan::tuning_for(limits.architecture);
    built_in.fastest.clear();
    return built_in;
}

/// Misjudges each plan by a seeded amount, so that each seed finds other good plans.
class exploring_model : public plan::cost_model
{
public:
    exploring_model(const device::limits& limits, std::size_t seed, double spread)
        : cost_model(with_passes_apart(limits), with_no_known_plans(limits)),
          d_seed(seed),
          d_spread(spread)
    {}

    double cycles(const plan::line_task& task, const plan::line_plan& plan) const override
    {
        const int held = task.length / plan.team;
        const double noise =
            random(1, plan.radices) + random(2, { held }) +
            random(3, { plan.threads() }) +
            random(4, { plan.staged_in ? 1 : 0, plan.staged_out ? 1 : 0 }) +
            random(5, { plan.threads() * plan.resident_blocks * held });
        return cost_model::cycles(task, plan) * std::exp(d_spread * noise);
    }

private:
    /// From -0.5 to 0.5, and the same whenever these features are.
    double random(std::size_t which, const std::vector<int>& features) const
    {
        std::size_t state = d_seed * 8 + which;
        const auto stir = [&](std::size_t value) {
            state = (state ^ (state >> 31U) ^ value) * 0x9e3779b97f4a7c15U;
        };
        stir(0);
        for (const int feature : features) {
            stir(feature);
        }
        stir(0);
        return static_cast<double>(state >> 11U) * 0x1p-53 - 0.5;
    }

    std::size_t d_seed;
    double d_spread;
};

/// All seeds share one order, and start far apart in it, so that short sweeps seldom
/// meet.
std::vector<job> jobs_in_order(const sweep_options& options)
{
    constexpr double golden_section = 0.618034;
    std::vector<job> jobs = tuning_jobs(options.seed / 2);
    const auto unwanted = [&](const job& one) {
        return !std::regex_match(one.name, options.jobs);
    };
    jobs.erase(std::remove_if(jobs.begin(), jobs.end(), unwanted), jobs.end());
    if (jobs.empty()) {
        throw std::invalid_argument(
            "no job has such a name: they are c2c:N, f64:N, r2c:N and c2r:N for powers "
            "of two from 16 to 65536, windowed:N, spectrum:N and such as "
            "spectrum:N:cf32:2 for those "
            "from 256 to 16384, and some others");
    }
    std::shuffle(jobs.begin(), jobs.end(), std::mt19937(0));
    const double start = std::fmod(options.seed * golden_section, 1);
    std::rotate(jobs.begin(),
                jobs.begin() + static_cast<int>(start * static_cast<double>(jobs.size())),
                jobs.end());
    return jobs;
}

class sweeper
{
public:
    sweeper(device::device& gpu, const sweep_options& options, std::ostream& out)
        : d_limits(gpu.limits()),
          d_stopwatch(gpu, options.batch_bytes),
          d_out(out),
          d_next_seed(std::size_t{ options.seed } << 32U),
          d_deadline(clock::now() + std::chrono::duration_cast<clock::duration>(
                                        std::chrono::duration<double>(options.seconds)))
    {}

    bool has_time() const { return clock::now() < d_deadline; }

    void hold_contest(const job& next)
    {
        constexpr int rivals = 5;
        constexpr int most_tries = 4 * rivals;
        measure(next, plan::cost_model(with_passes_apart(d_limits)));
        for (int tries = 0, found = 0; found < rivals && tries < most_tries && has_time();
             ++tries) {
            const exploring_model model(d_limits, d_next_seed++, 0.08 * (1 + tries % 3));
            found += measure(next, model) ? 1 : 0;
        }
    }

private:
    /// False if the model's plan is not new, or cannot be timed.
    bool measure(const job& next, const plan::cost_model& model)
    {
        plan::route_planner routes(model);
        const plan::program program = program_for(routes, next.request);
        // Only a fused spectrum has a plan of its own. Its later launches are short.
        const bool is_spectrum =
            std::holds_alternative<plan::spectrum_request>(next.request);
        const bool is_fused = program.launches.front().choice.task.accumulators != 0;
        if (is_spectrum != is_fused || !is_new(program)) {
            return false;
        }
        try {
            for (sample timed : d_stopwatch.time(program, is_spectrum)) {
                timed.job = next.name;
                d_out << timed << std::flush;
            }
        } catch (const engine::kernel_refused&) {
            return false;
        }
        return true;
    }

    bool is_new(const plan::program& program)
    {
        const std::size_t before = d_seen.size();
        for (const plan::launch& step : program.launches) {
            d_seen.insert(step.kernel.type + std::to_string(step.kernel.resident_blocks));
        }
        return d_seen.size() > before;
    }

    device::limits d_limits;
    stopwatch d_stopwatch;
    std::ostream& d_out;
    std::size_t d_next_seed;
    clock::time_point d_deadline;
    std::set<std::string> d_seen;
};

} // namespace

void sweep(device::device& gpu, const sweep_options& options, std::ostream& out)
{
    const std::vector<job> jobs = jobs_in_order(options);
    sweeper bench(gpu, options, out);
    for (std::size_t turn = 0; bench.has_time(); ++turn) {
        bench.hold_contest(jobs[turn % jobs.size()]);
    }
}

} // namespace gr::gpufft::tune
