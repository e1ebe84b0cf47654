// SPDX-License-Identifier: GPL-3.0-or-later
#include "fit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ostream>

namespace gr::gpufft::tune {

namespace {

/// The samples of one task, which the planner must choose among. Fastest first.
using contest = std::vector<plan::line_choice>;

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
        if (rivals.size() >= 4) {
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

/// A pattern search on the weights' logarithms, which keeps them positive.
plan::weights fit_weights(const plan::cost_model& start,
                          const std::vector<contest>& contests)
{
    plan::weights weights = start.weights();
    std::vector<double> steps(plan::all_weights.size());
    double least = loss(start, contests);
    for (int round = 0; round < 200; ++round) {
        for (std::size_t i = 0; i < plan::all_weights.size(); ++i) {
            steps[i] = round % 40 == 0 ? 0.5 : steps[i]; // To get out of shallow dips.
            plan::weights tried = weights;
            tried.*plan::all_weights.at(i).second *= std::exp(steps[i]);
            const double found = loss({ start.limits(), { {}, tried, {} } }, contests);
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

/// Of each class, the winner of its largest contest.
auto fastest_plans(const std::vector<contest>& contests)
{
    constexpr std::size_t fewest_rivals = 4;
    std::map<plan::task_class, const contest*> largest;
    for (const contest& rivals : contests) {
        const auto kind = class_of(rivals.front().task);
        if (kind && rivals.size() >= fewest_rivals) {
            const contest*& kept = largest[*kind];
            kept = kept == nullptr || kept->size() < rivals.size() ? &rivals : kept;
        }
    }
    decltype(plan::tuning::fastest) fastest;
    for (const auto& entry : largest) {
        const contest* rivals = entry.second;
        // In a dead heat, more resident threads lose less to a chunk's last wave.
        const auto residents = [&](const plan::line_choice& timed) {
            const bool level = timed.cycles < 1.002 * rivals->front().cycles;
            return level ? timed.plan.threads() * timed.plan.resident_blocks : 0;
        };
        const auto winner =
            std::max_element(rivals->begin(), rivals->end(), [&](auto& a, auto& b) {
                return residents(a) < residents(b);
            });
        fastest.emplace_back(entry.first, winner->plan);
    }
    return fastest;
}

} // namespace

plan::tuning fit(const device::limits& limits,
                 const std::vector<sample>& samples,
                 std::ostream& report)
{
    std::map<plan::line_task, contest> by_task;
    for (const sample& timed : samples) {
        by_task[timed.choice.task].push_back(timed.choice);
    }
    std::vector<contest> contests;
    contests.reserve(by_task.size());
    for (auto& [task, rivals] : by_task) {
        std::sort(rivals.begin(), rivals.end(), [](const auto& a, const auto& b) {
            return a.cycles < b.cycles;
        });
        contests.push_back(rivals);
    }

    const plan::cost_model start(limits);
    plan::tuning tuned{ limits.architecture,
                        fit_weights(start, contests),
                        fastest_plans(contests) };
    report << samples.size() << " samples. The model's choice is slower than the best by "
           << 100 * regret(start, contests) << "% before, and by "
           << 100 * regret({ limits, tuned }, contests) << "% after.\n";
    return tuned;
}

} // namespace gr::gpufft::tune
