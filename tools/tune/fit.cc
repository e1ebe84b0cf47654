// SPDX-License-Identifier: GPL-3.0-or-later
#include "fit.h"

#include "plan/line/line_planner.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iterator>
#include <map>
#include <ostream>

namespace gr::gpufft::tune {

namespace {

/// The samples of one task, which the planner must choose among. Fastest first.
using contest = std::vector<plan::line_choice>;

bool is_telling(const contest& rivals) { return rivals.size() >= 4; }

/// Grows only linearly, so that a few disturbed timings do not steer the fit.
double robust(double error) { return std::sqrt(error * error + 0.0004); }

/// The error in log time, and what the plans that the model likes lose against the best.
double loss(const plan::cost_model& model, const std::vector<contest>& contests)
{
    constexpr double indifference = 0.02; // Predictions this close are both likely picks.
    double total = 0;
    std::vector<double> predicted;
    for (const contest& rivals : contests) {
        predicted.clear();
        for (const plan::line_choice& timed : rivals) {
            predicted.push_back(model.cycles(timed.task, timed.plan));
        }
        const double favourite = *std::min_element(predicted.begin(), predicted.end());
        double chances = 0;
        double lost = 0;
        for (std::size_t i = 0; i < rivals.size(); ++i) {
            const double chance = std::exp((1 - predicted[i] / favourite) / indifference);
            chances += chance;
            lost += chance * std::log(rivals[i].cycles / rivals.front().cycles);
            total += robust(std::log(predicted[i] / rivals[i].cycles));
        }
        total += 2 * static_cast<double>(rivals.size()) * lost / chances;
    }
    return total;
}

/// How much slower the model's choice is than the best one timed, on average.
double regret(const plan::cost_model& model, const std::vector<contest>& contests)
{
    double total = 0;
    int counted = 0;
    for (const contest& rivals : contests) {
        if (is_telling(rivals)) {
            const auto chosen =
                std::min_element(rivals.begin(), rivals.end(), [&](auto& a, auto& b) {
                    return model.cycles(a.task, a.plan) < model.cycles(b.task, b.plan);
                });
            total += chosen->cycles / rivals.front().cycles;
            ++counted;
        }
    }
    return counted == 0 ? 0 : total / counted - 1;
}

plan::cost_model judging_by(const device::limits& limits, const plan::weights& weights)
{
    return { limits, { {}, weights, weights, {} } };
}

/// A pattern search on the weights' logarithms, which keeps them positive.
plan::weights fit_weights(const device::limits& limits,
                          plan::weights weights,
                          const std::vector<contest>& contests)
{
    std::vector<double> steps(plan::all_weights.size());
    double least = loss(judging_by(limits, weights), contests);
    for (int round = 0; round < 200; ++round) {
        for (std::size_t i = 0; i < plan::all_weights.size(); ++i) {
            steps[i] = round % 40 == 0 ? 0.5 : steps[i]; // To get out of shallow dips.
            plan::weights tried = weights;
            double& moved = tried.*plan::all_weights.at(i).second;
            if (moved == 0) {
                continue;
            }
            moved *= std::exp(steps[i]);
            const double found = loss(judging_by(limits, tried), contests);
            const bool better = found < least - 1e-2;
            if (better) {
                least = found;
                weights = tried;
            }
            steps[i] = better ? std::clamp(steps[i] * 1.6, -1.0, 1.0) : steps[i] * -0.7;
        }
    }
    return weights;
}

std::vector<contest> contests_of(const plan::cost_model& model,
                                 const std::vector<sample>& samples)
{
    const plan::line_planner lines(model);
    std::map<plan::line_task, contest> by_task;
    for (const sample& timed : samples) {
        plan::line_choice& added = by_task[timed.choice.task].emplace_back(timed.choice);
        added.plan.conflicts = lines.conflicts(added.task, added.plan);
    }
    std::vector<contest> contests;
    contests.reserve(by_task.size());
    for (auto& [task, rivals] : by_task) {
        std::sort(rivals.begin(), rivals.end(), [](const auto& a, const auto& b) {
            return a.cycles < b.cycles;
        });
        contests.push_back(rivals);
    }
    return contests;
}

/// The regret in each half of the contests, of weights that were fitted to the other
/// half.
double regret_where_unseen(const device::limits& limits,
                           const plan::weights& start,
                           const std::vector<contest>& contests)
{
    std::array<std::vector<contest>, 2> halves;
    std::size_t counted = 0;
    for (const contest& rivals : contests) {
        counted += is_telling(rivals) ? 1 : 0;
        halves.at(counted % 2).push_back(rivals);
    }
    const auto tried = [&](const auto& seen, const auto& unseen) {
        return regret(judging_by(limits, fit_weights(limits, start, seen)), unseen);
    };
    return (tried(halves[0], halves[1]) + tried(halves[1], halves[0])) / 2;
}

/// A short sweep can mislead so many weights, so new ones must prove better than the old.
plan::weights proven_weights(const plan::cost_model& start,
                             plan::weight_set set,
                             const std::vector<contest>& all,
                             std::ostream& report)
{
    constexpr int fewest_tasks = 20;
    const plan::weights& old = start.tuning().*set;
    std::vector<contest> contests;
    std::copy_if(all.begin(), all.end(), std::back_inserter(contests), [&](auto& rivals) {
        return weight_set_for(rivals.front().task) == set;
    });
    report << (set == &plan::tuning::plain_rows ? "Plain rows. " : "Other kernels. ");
    const auto tasks = std::count_if(contests.begin(), contests.end(), is_telling);
    if (tasks < fewest_tasks) {
        report << "The cost model stays as it was: fitting it takes rival plans for "
               << fewest_tasks << " tasks, and there were " << tasks << ".\n";
        return old;
    }
    const double before = regret(start, contests);
    const double after = regret_where_unseen(start.limits(), old, contests);
    report << "The cost model's choices were " << 100 * before
           << "% slower than the best plans. Refitted, they are " << 100 * after
           << "% slower in tasks left out of the fit"
           << (after < before ? ".\n" : ", so it stays as it was.\n");
    return after < before ? fit_weights(start.limits(), old, contests) : old;
}

/// In a dead heat, more resident threads lose less to a chunk's last wave.
const plan::line_choice& winner_of(const contest& rivals)
{
    const auto residents = [&](const plan::line_choice& timed) {
        const bool level = timed.cycles < 1.002 * rivals.front().cycles;
        return level ? timed.plan.threads() * timed.plan.resident_blocks : 0;
    };
    return *std::max_element(rivals.begin(), rivals.end(), [&](auto& a, auto& b) {
        return residents(a) < residents(b);
    });
}

/// Of each class, the winner of the largest contest in which today's plan took part.
auto fastest_plans(const plan::cost_model& start,
                   const std::vector<contest>& contests,
                   std::ostream& report)
{
    plan::line_planner today(start);
    std::map<plan::task_class, plan::line_plan> fastest(start.tuning().fastest.begin(),
                                                        start.tuning().fastest.end());
    std::map<plan::task_class, std::size_t> largest;
    std::map<plan::task_class, double> gains;
    for (const contest& rivals : contests) {
        const auto kind = class_of(rivals.front().task);
        if (!kind || !is_telling(rivals) || rivals.size() <= largest[*kind]) {
            continue;
        }
        const auto& chosen = today.choose(rivals.front().task);
        const auto usual = std::find_if(rivals.begin(), rivals.end(), [&](auto& timed) {
            return chosen && timed.plan == chosen->plan;
        });
        if (usual != rivals.end()) {
            largest[*kind] = rivals.size();
            fastest[*kind] = winner_of(rivals).plan;
            gains[*kind] = usual->cycles / winner_of(rivals).cycles - 1;
        }
    }
    double mean_gain = 0;
    for (const auto& [kind, gain] : gains) {
        mean_gain += gain / static_cast<double>(gains.size());
    }
    report << "Plans for powers of two: " << gains.size() << " chosen by their times, "
           << 100 * mean_gain << "% faster on average than those built in.\n";
    return decltype(plan::tuning::fastest)(fastest.begin(), fastest.end());
}

} // namespace

plan::tuning fit(const device::limits& limits,
                 const std::vector<sample>& samples,
                 std::ostream& report)
{
    const plan::cost_model start(limits);
    const std::vector<contest> contests = contests_of(start, samples);
    if (std::none_of(contests.begin(), contests.end(), is_telling)) {
        throw std::runtime_error("only " + std::to_string(samples.size()) +
                                 " kernels were timed, too few to compare: allow more "
                                 "seconds, or a batch that holds a frame");
    }
    report << std::fixed << std::setprecision(1) << "Timed " << samples.size()
           << " kernels.\n";
    return { limits.architecture,
             proven_weights(start, &plan::tuning::plain_rows, contests, report),
             proven_weights(start, &plan::tuning::others, contests, report),
             fastest_plans(start, contests, report) };
}

} // namespace gr::gpufft::tune
